'use strict';

const LUMINANCE = new THREE.Vector3(0.2126, 0.7152, 0.0722);

/** The lit mesh that the page holds: centred on the origin, with +Y up. */
class Model {
  constructor() {
    const description = JSON.parse(document.getElementById('description').textContent);
    this.title = description.title;
    this.white = description.white;
    this.sky = description.sky;
    this.start = description.camera;
    this.objects = description.objects;
    this.positions = new Float32Array(Model.takeBytes('positions'));
    this.radiosity = new Float32Array(Model.takeBytes('radiosity'));
    this.faces = new Uint32Array(Model.takeBytes('faces'));
    // Negative where it was not measured.
    this.illuminance = new Float32Array(Model.takeBytes('lux'));
    if (this.illuminance.length === 0) {
      this.illuminance = new Float32Array(this.positions.length / 3).fill(-1);
    }
    // These are empty for a mesh without paints.
    this.paints = description.paints;
    this.images = [...document.getElementById('images').children];
    this.paintLight = new Float32Array(Model.takeBytes('paint-light'));
    this.points = new Float32Array(Model.takeBytes('points'));
    this.facePaints = new Uint32Array(Model.takeBytes('face-paints'));
    const box = new THREE.Box3().setFromArray(this.positions);
    this.radius = box.getSize(new THREE.Vector3()).length() / 2 || 1;
  }

  static takeBytes(id) {
    const element = document.getElementById(id);
    const text = atob(element.textContent);
    element.remove();
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
    return bytes.buffer;
  }

  /** A face without paint has one with no properties. */
  paintOf(face) {
    return this.paints[this.facePaints[face]] ?? Model.NO_PAINT;
  }

  /** An illuminance that few vertices exceed. */
  brightLux() {
    const step = Math.ceil(this.illuminance.length / 10000);
    const lit = this.illuminance.filter((lux, vertex) => vertex % step === 0 && lux > 0).sort();
    return lit[Math.floor(0.9 * lit.length)] ?? this.white;
  }

  /** The nearest front on a THREE.Ray that is not glass, as {name, distance, radiosity, lux}, or null. */
  probe(ray) {
    const [a, b, c, point, weights] = Array.from({length: 5}, () => new THREE.Vector3());
    const load = (values, face) => {
      a.fromArray(values, 3 * this.faces[3 * face]);
      b.fromArray(values, 3 * this.faces[3 * face + 1]);
      c.fromArray(values, 3 * this.faces[3 * face + 2]);
    };
    let distance = Infinity;
    let nearest = -1;
    for (let face = 0; 3 * face < this.faces.length; ++face) {
      load(this.positions, face);
      if (!ray.intersectTriangle(a, b, c, true, point)) continue;
      if (point.distanceTo(ray.origin) >= distance || this.paintOf(face).transmittance) continue;
      distance = point.distanceTo(ray.origin);
      nearest = face;
      THREE.Triangle.getBarycoord(point, a, b, c, weights);
    }
    if (nearest < 0) return null;

    load(this.radiosity, nearest);
    const radiosity =
        a.multiplyScalar(weights.x).addScaledVector(b, weights.y).addScaledVector(c, weights.z);
    let end = 0;
    const {name} = this.objects.find((object) => nearest < (end += object.faceCount));
    const lux = new THREE.Vector3().fromArray(
        Array.from(this.faces.subarray(3 * nearest, 3 * nearest + 3), (at) => this.illuminance[at]));
    return {name, distance, radiosity, lux: lux.dot(weights)};
  }
}

Model.NO_PAINT = {};
