'use strict';

/** By key, the step to the right, up and backwards. */
const KEY_STEPS = {
  KeyW: [0, 0, -1], ArrowUp: [0, 0, -1], KeyS: [0, 0, 1], ArrowDown: [0, 0, 1],
  KeyA: [-1, 0, 0], ArrowLeft: [-1, 0, 0], KeyD: [1, 0, 0], ArrowRight: [1, 0, 0],
  KeyQ: [0, -1, 0], PageDown: [0, -1, 0], KeyE: [0, 1, 0], PageUp: [0, 1, 0],
};

/** Steers a camera by pointer, wheel and keys, and calls `changed` when it needs drawing. */
class Walker {
  constructor(model, canvas, changed) {
    this.model = model;
    this.camera = new THREE.PerspectiveCamera(model.start.fov);
    this.camera.rotation.order = 'YXZ';
    this.held = new Set();
    this.hurried = false;
    this.lastTime = 0;
    this.reset();
    this.startPose = this.pose;

    // Scenes come in any unit, so the distance to what is first seen sets the pace.
    const ahead = model.probe(new THREE.Ray(this.camera.position, this.forward()));
    this.scale = Math.max(ahead ? ahead.distance : model.radius, model.radius / 100);

    this.followPointer(canvas, changed);
    this.followKeys(changed);
  }

  reset() {
    const [x, y, z] = this.model.start.forward;
    this.camera.position.fromArray(this.model.start.position);
    this.camera.rotation.set(Math.atan2(y, Math.hypot(x, z)), Math.atan2(-x, -z), 0);
  }

  /** Its position, heading and pitch. */
  get pose() {
    return [...this.camera.position.toArray(), this.camera.rotation.y, this.camera.rotation.x];
  }

  set pose([x, y, z, heading, pitch]) {
    this.camera.position.set(x, y, z);
    this.camera.rotation.set(pitch, heading, 0);
  }

  forward() {
    return new THREE.Vector3(0, 0, -1).applyEuler(this.camera.rotation);
  }

  /** Moves as the held keys ask and readies the camera for a frame. Returns whether any is held. */
  advance(aspect) {
    const {camera} = this;
    const seconds = Math.min((performance.now() - this.lastTime) / 1000, 0.25);
    this.lastTime = performance.now();
    const step = new THREE.Vector3();
    for (const key of this.held) step.add(new THREE.Vector3(...KEY_STEPS[key]));
    step.applyAxisAngle(camera.up, camera.rotation.y);
    camera.position.addScaledVector(step, seconds * this.scale * (this.hurried ? 1.2 : 0.3));

    const {radius} = this.model;
    camera.aspect = aspect;
    camera.near = Math.max(this.scale / 200, (camera.position.length() - radius) / 2);
    camera.far = 2 * (camera.position.length() + radius);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return this.held.size > 0;
  }

  followPointer(canvas, changed) {
    let last = null;
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    canvas.addEventListener('lostpointercapture', () => last = null);
    canvas.addEventListener('pointermove', (event) => {
      if (last?.pointerId !== event.pointerId) return;
      const {rotation, fov} = this.camera;
      const turn = 2 * fov * Math.PI / 180 / canvas.clientHeight;
      const pitch = rotation.x - turn * (event.clientY - last.clientY);
      rotation.x = Math.max(-Math.PI / 2, Math.min(pitch, Math.PI / 2));
      rotation.y -= turn * (event.clientX - last.clientX);
      last = event;
      changed();
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.camera.position.addScaledVector(this.forward(), -pixels * this.scale / 2000);
      changed();
    }, {passive: false});
  }

  followKeys(changed) {
    addEventListener('keydown', (event) => {
      this.hurried = event.shiftKey;
      if (!(event.code in KEY_STEPS) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (this.held.size === 0) this.lastTime = performance.now();
      this.held.add(event.code);
      changed();
    });
    addEventListener('keyup', (event) => {
      this.hurried = event.shiftKey;
      this.held.delete(event.code);
    });
    addEventListener('blur', () => this.held.clear());
  }
}
