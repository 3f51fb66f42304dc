'use strict';

const SWITCHES = ['illuminance', 'false-colour', 'mesh'];

const byId = (id) => document.getElementById(id);
const threeDigits = (value) => String(Number(value.toPrecision(3)));

/** Joins the controls to the picture, which is drawn only when something changes. */
class Viewer {
  constructor(model, canvas, context) {
    this.model = model;
    this.renderer = new THREE.WebGLRenderer({canvas, context});
    // glTF ignores the colour profiles of its images.
    context.pixelStorei(context.UNPACK_COLORSPACE_CONVERSION_WEBGL, context.NONE);
    this.surface = new Surface(model);
    this.scene = new THREE.Scene();
    for (const mesh of this.surface.meshes) this.scene.add(mesh);
    this.brightLux = model.brightLux();
    this.walker = new Walker(model, canvas, () => this.requestFrame());
    this.pointer = new THREE.Vector2();
    this.frameRequested = false;
    this.readoutTimer = 0;

    byId('ramp').style.background =
        `linear-gradient(to top, ${RAMP.map((colour) => `rgb(${colour})`)})`;
    byId('controls').addEventListener('input', ({target}) => {
      if (target.id === 'illuminance') byId('false-colour').checked = false;
      if (target.id === 'false-colour') byId('illuminance').checked = false;
      this.applyControls();
      this.writeFragment();
    });
    byId('reset').addEventListener('click', () => {
      this.applyFragment('');
      this.writeFragment();
    });
    // The arrow keys walk wherever the focus is, so the slider has keys of its own.
    addEventListener('keydown', ({key, ctrlKey, metaKey}) => {
      const stops = {'+': 0.5, '=': 0.5, '-': -0.5}[key];
      if (stops === undefined || ctrlKey || metaKey) return;
      byId('exposure').valueAsNumber += stops;
      this.applyControls();
    });
    addEventListener('load', () => {
      this.surface.showTextures();
      this.draw();
    });
    canvas.addEventListener('pointermove', (event) => {
      this.pointer.set(2 * event.clientX / innerWidth - 1, 1 - 2 * event.clientY / innerHeight);
      this.requestReadout();
    });
    canvas.addEventListener('webglcontextrestored', () => this.requestFrame());
    addEventListener('hashchange', () => this.applyFragment());
    addEventListener('resize', () => this.resize());

    this.applyFragment();
    this.resize();
    this.showReadout();
  }

  /** Sets the controls from an address that ends like #exposure=-1.5&illuminance&mesh. */
  applyFragment(fragment = location.hash.slice(1)) {
    const settings = new URLSearchParams(fragment);
    byId('exposure').value = Number(settings.get('exposure')) || 0;
    for (const id of SWITCHES) byId(id).checked = settings.has(id);
    if (settings.has('illuminance')) byId('false-colour').checked = false;
    const pose = (settings.get('view') ?? '').split(',').map(Number);
    this.walker.pose = pose.length === 5 && pose.every(isFinite) ? pose : this.walker.startPose;
    this.applyControls();
  }

  writeFragment() {
    const settings = SWITCHES.filter((id) => byId(id).checked);
    if (byId('exposure').valueAsNumber !== 0) settings.unshift(`exposure=${byId('exposure').value}`);
    const {pose, startPose} = this.walker;
    if (String(pose) !== String(startPose)) {
      settings.push(`view=${pose.map((value) => Number(value.toPrecision(6)))}`);
    }
    const fragment = settings.join('&');
    if (fragment !== location.hash.slice(1)) history.replaceState(null, '', `#${fragment}`);
  }

  applyControls() {
    const stops = byId('exposure').valueAsNumber;
    const white = this.model.white / 2 ** stops;
    const showsLux = byId('illuminance').checked;
    const showsRamp = showsLux || byId('false-colour').checked;
    const bright = showsLux ? this.brightLux / 2 ** stops : white;
    const rampTop = 10 ** (Math.ceil(2 * Math.log10(bright)) / 2);
    const {uniforms} = this.surface;
    uniforms.white.value = white;
    const sky = new THREE.Color(...this.model.sky).multiplyScalar(1 / white).convertLinearToSRGB();
    this.renderer.setClearColor(Math.max(...this.model.sky) > 0 && !showsRamp ? sky : 0x1f2228);
    uniforms.rampTop.value = rampTop;
    uniforms.quantity.value =
        showsLux ? QUANTITIES.illuminance : showsRamp ? QUANTITIES.radiosity : QUANTITIES.picture;
    uniforms.edges.value = byId('mesh').checked;

    byId('exposure-text').textContent =
        `${stops > 0 ? '+' : ''}${stops.toFixed(1)}; white ${threeDigits(white)} lm/m²`;
    byId('legend').hidden = !showsRamp;
    byId('quantity').textContent =
        showsLux ? 'Illuminance, lux\n(light arriving)' : 'Radiosity, lm/m²\n(light leaving)';
    byId('unmeasured').hidden = !showsLux || !this.model.illuminance.includes(-1);
    byId('ticks').replaceChildren(...RAMP.map((_, index) => {
      const height = index / (RAMP.length - 1);
      const tick = document.createElement('div');
      tick.textContent = ({0: '≤ ', 1: '≥ '}[height] ?? '') +
          threeDigits(rampTop * 10 ** (RAMP_DECADES * (height - 1)));
      return tick;
    }));
    this.requestFrame();
  }

  resize() {
    this.renderer.setDrawingBufferSize(innerWidth, innerHeight, devicePixelRatio);
    this.draw();
  }

  requestFrame() {
    if (this.frameRequested) return;
    this.frameRequested = true;
    requestAnimationFrame(() => {
      this.frameRequested = false;
      this.draw();
    });
  }

  draw() {
    if (this.walker.advance(innerWidth / innerHeight)) this.requestFrame();
    this.renderer.render(this.scene, this.walker.camera);
    this.requestReadout();
  }

  /** A probe visits every face, so it waits until the view and the pointer rest. */
  requestReadout() {
    clearTimeout(this.readoutTimer);
    this.readoutTimer = setTimeout(() => {
      this.showReadout();
      this.writeFragment();
    }, 50);
  }

  showReadout() {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(this.pointer, this.walker.camera);
    const hit = this.model.probe(caster.ray);
    byId('readout').textContent = hit === null ? '' :
        (hit.lux < 0 ? '' : `Illuminance ${threeDigits(hit.lux)} lux. `) +
        `Radiosity ${threeDigits(hit.radiosity.dot(LUMINANCE))} lm/m² ` +
        `(RGB ${hit.radiosity.toArray().map(threeDigits).join(', ')}) on ${hit.name}`;
  }
}

function main() {
  const model = new Model();
  document.title = byId('title').textContent = model.title;
  const context = byId('view').getContext('webgl2', {alpha: false, antialias: true});
  if (context === null) {
    byId('failure').hidden = false;
  } else {
    new Viewer(model, byId('view'), context);
  }
}

main();
