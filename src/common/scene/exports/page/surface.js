'use strict';

/** False colours in sRGB, evenly spaced in the logarithm of the light and ever lighter. */
const RAMP = [
  [20, 10, 60], [50, 60, 170], [20, 135, 190], [40, 180, 120], [190, 205, 40], [255, 215, 90],
  [255, 250, 225],
];
const RAMP_DECADES = 3;

// Each face has its own three vertices, so their numbers tell the corners apart. Without
// `centroid`, multisampling would extrapolate the light beyond the edges of thin faces.
const VERTEX_SHADER = `
  attribute vec3 radiosity;
  centroid varying vec3 light;
  varying vec3 corner;
  void main() {
    light = radiosity;
    corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const FRAGMENT_SHADER = `
  uniform float white;
  uniform float rampTop;
  uniform bool falseColour;
  uniform bool edges;
  uniform vec3 ramp[${RAMP.length}];
  centroid varying vec3 light;
  varying vec3 corner;
  const vec3 LUMINANCE = vec3(${LUMINANCE.toArray()});

  vec3 trueColour() {
    vec3 shown = clamp(light / white, 0.0, 1.0);
    return mix(12.92 * shown, 1.055 * pow(shown, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, shown));
  }

  vec3 rampColour() {
    float decades = log(max(dot(light, LUMINANCE) / rampTop, 1e-9)) / log(10.0);
    float place = clamp(1.0 + decades / float(${RAMP_DECADES}), 0.0, 1.0) * float(${RAMP.length - 1});
    int below = min(int(place), ${RAMP.length - 2});
    return mix(ramp[below], ramp[below + 1], place - float(below));
  }

  void main() {
    vec3 colour = falseColour ? rampColour() : trueColour();
    if (edges) {
      vec3 pixels = corner / max(fwidth(corner), 1e-9);
      float line = 1.0 - smoothstep(0.0, 1.0, min(pixels.x, min(pixels.y, pixels.z)));
      colour = mix(colour, vec3(dot(colour, LUMINANCE) > 0.25 ? 0.0 : 0.6), 0.7 * line);
    }
    gl_FragColor = vec4(colour, 1.0);
  }`;

/** A THREE.Mesh of the model's front faces, whose uniforms choose how the light is shown. */
function surfaceOf(model) {
  const geometry = new THREE.BufferGeometry();
  geometry.setIndex(new THREE.BufferAttribute(model.faces, 1));
  geometry.setAttribute('position', new THREE.BufferAttribute(model.positions, 3));
  geometry.setAttribute('radiosity', new THREE.BufferAttribute(model.radiosity, 3));
  const material = new THREE.ShaderMaterial({
    vertexShader: VERTEX_SHADER,
    fragmentShader: FRAGMENT_SHADER,
    uniforms: {
      white: {value: 1},
      rampTop: {value: 1},
      falseColour: {value: false},
      edges: {value: false},
      ramp: {value: RAMP.map((colour) => new THREE.Vector3(...colour).divideScalar(255))},
    },
  });
  const surface = new THREE.Mesh(geometry.toNonIndexed(), material);
  surface.frustumCulled = false;
  return surface;
}
