'use strict';

/** False colours in sRGB, evenly spaced in the logarithm of the light and ever lighter. */
const RAMP = [
  [20, 10, 60], [50, 60, 170], [20, 135, 190], [40, 180, 120], [190, 205, 40], [255, 215, 90],
  [255, 250, 225],
];
const RAMP_DECADES = 3;

const QUANTITIES = {picture: 0, radiosity: 1, illuminance: 2};

// Each face has its own three vertices, so their numbers tell the corners apart. Without
// `centroid`, multisampling would extrapolate the light beyond the edges of thin faces.
const VERTEX_SHADER = `
  attribute vec3 paintLight;
  attribute float illuminance;
  attribute vec2 point;
  centroid varying vec3 light;
  centroid varying float lux;
  varying vec2 place;
  varying vec3 corner;
  void main() {
    light = paintLight;
    lux = illuminance;
    place = point;
    corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const FRAGMENT_SHADER = `
  uniform float white;
  uniform float rampTop;
  uniform int quantity;
  uniform bool edges;
  uniform vec3 ramp[${RAMP.length}];
  uniform sampler2D image;
  uniform bool hasImage;
  uniform float alpha;  // Below 0 where alpha is ignored.
  uniform float cutoff;  // Below 0 where alpha blends.
  uniform bool isGlass;
  uniform vec3 transmittance;
  centroid varying vec3 light;
  centroid varying float lux;
  varying vec2 place;
  varying vec3 corner;
  const vec3 LUMINANCE = vec3(${LUMINANCE.toArray()});

  vec3 encoded(vec3 linear) {
    vec3 shown = clamp(linear, 0.0, 1.0);
    return mix(12.92 * shown, 1.055 * pow(shown, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, shown));
  }

  vec3 decoded(vec3 shown) {
    return mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown));
  }

  vec3 rampColour(float value) {
    if (value < 0.0) return vec3(0.4);
    float decades = log(max(value / rampTop, 1e-9)) / log(10.0);
    float height = clamp(1.0 + decades / float(${RAMP_DECADES}), 0.0, 1.0) * float(${RAMP.length - 1});
    int below = min(int(height), ${RAMP.length - 2});
    return mix(ramp[below], ramp[below + 1], height - float(below));
  }

  void main() {
    vec4 texel = hasImage ? texture2D(image, place) : vec4(1.0);
    vec3 pixels = corner / max(fwidth(corner), 1e-9);
    float opacity = alpha < 0.0 ? 1.0 : alpha * texel.a;
    if (cutoff >= 0.0) opacity = step(cutoff, opacity);
    // A false colour that is mixed with another would read as a third value.
    if (quantity != ${QUANTITIES.picture}) opacity = isGlass ? 0.0 : step(0.25, opacity);
    if (opacity < 0.004) discard;

    vec3 radiosity = light * decoded(texel.rgb);
    vec3 colour = quantity == ${QUANTITIES.picture} ? encoded(radiosity / white) :
        rampColour(quantity == ${QUANTITIES.radiosity} ? dot(radiosity, LUMINANCE) : lux);
    if (edges) {
      float line = 1.0 - smoothstep(0.0, 1.0, min(pixels.x, min(pixels.y, pixels.z)));
      colour = mix(colour, vec3(dot(colour, LUMINANCE) > 0.25 ? 0.0 : 0.6), 0.7 * line);
    }
    gl_FragColor = vec4(isGlass ? encoded(transmittance) : colour, opacity);
  }`;

/** The model's front faces, as a THREE.Mesh for each paint. `uniforms` choose how light is shown. */
class Surface {
  constructor(model) {
    this.model = model;
    this.uniforms = {
      white: {value: 1},
      rampTop: {value: 1},
      quantity: {value: QUANTITIES.picture},
      edges: {value: false},
      ramp: {value: RAMP.map((colour) => new THREE.Vector3(...colour).divideScalar(255))},
    };
    this.textures = new Map();
    const facesByPaint = new Map();
    for (let face = 0; 3 * face < model.faces.length; ++face) {
      const paint = model.paintOf(face);
      if (!facesByPaint.has(paint)) facesByPaint.set(paint, []);
      facesByPaint.get(paint).push(face);
    }
    this.meshes = [...facesByPaint].map(([paint, faces]) => {
      const mesh = new THREE.Mesh(this.geometryOf(faces), this.materialOf(paint));
      // Glass multiplies what is behind it, so all else must be there first.
      mesh.renderOrder = paint.transmittance ? 1 : 0;
      return mesh;
    });
  }

  /** To be called once the page's images have loaded. */
  showTextures() {
    for (const texture of this.textures.values()) texture.needsUpdate = true;
  }

  geometryOf(faces) {
    const {model} = this;
    const geometry = new THREE.BufferGeometry();
    const set = (name, byVertex, size) => {
      if (byVertex.length === 0) return;
      const values = new Float32Array(3 * faces.length * size);
      for (let corner = 0; corner < 3 * faces.length; ++corner) {
        const vertex = model.faces[3 * faces[Math.floor(corner / 3)] + corner % 3];
        for (let i = 0; i < size; ++i) values[size * corner + i] = byVertex[size * vertex + i];
      }
      geometry.setAttribute(name, new THREE.BufferAttribute(values, size));
    };
    set('position', model.positions, 3);
    set('paintLight', model.paints.length > 0 ? model.paintLight : model.radiosity, 3);
    set('illuminance', model.illuminance, 1);
    set('point', model.points, 2);
    return geometry;
  }

  textureOf({image, wraps, isBlocky}) {
    if (image === undefined) return null;
    const key = [image, wraps, isBlocky].join();
    if (!this.textures.has(key)) {
      const modes = [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping];
      const texture = new THREE.Texture(
          this.model.images[image], THREE.UVMapping, modes[wraps[0]], modes[wraps[1]],
          isBlocky ? THREE.NearestFilter : THREE.LinearFilter);
      this.textures.set(key, Object.assign(texture, {flipY: false, anisotropy: isBlocky ? 1 : 8}));
    }
    return this.textures.get(key);
  }

  materialOf(paint) {
    const isGlass = paint.transmittance !== undefined;
    return new THREE.ShaderMaterial({
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      transparent: isGlass || (paint.alpha !== undefined && paint.cutoff === undefined),
      blending: isGlass ? THREE.MultiplyBlending : THREE.NormalBlending,
      // The leaves of one tree are drawn in no order, so they must hide each other.
      depthWrite: !isGlass && (paint.alpha ?? 1) === 1,
      uniforms: {
        ...this.uniforms,
        image: {value: this.textureOf(paint)},
        hasImage: {value: paint.image !== undefined},
        alpha: {value: paint.alpha ?? -1},
        cutoff: {value: paint.cutoff ?? -1},
        isGlass: {value: isGlass},
        transmittance: {value: new THREE.Vector3(...paint.transmittance ?? [])},
      },
    });
  }
}
