'use strict';

const byId = (id) => document.getElementById(id);
const threeDigits = (value) => String(Number(value.toPrecision(3)));

/** Joins the controls to the picture, which is drawn only when something changes. */
class Viewer {
  constructor(model, canvas, context) {
    this.model = model;
    this.renderer = new THREE.WebGLRenderer({canvas, context});
    this.surface = surfaceOf(model);
    this.scene = new THREE.Scene().add(this.surface);
    this.walker = new Walker(model, canvas, () => this.requestFrame());
    this.pointer = new THREE.Vector2();
    this.frameRequested = false;
    this.readoutTimer = 0;

    byId('ramp').style.background =
        `linear-gradient(to top, ${RAMP.map((colour) => `rgb(${colour})`)})`;
    byId('controls').addEventListener('input', () => this.applyControls());
    byId('reset').addEventListener('click', () => {
      this.walker.reset();
      this.applyFragment();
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

  /** Sets the controls from an address that ends like #exposure=-1.5&false-colour&mesh. */
  applyFragment() {
    const settings = new URLSearchParams(location.hash.slice(1));
    byId('exposure').value = Number(settings.get('exposure')) || 0;
    for (const id of ['false-colour', 'mesh']) byId(id).checked = settings.has(id);
    this.applyControls();
  }

  applyControls() {
    const stops = byId('exposure').valueAsNumber;
    const white = this.model.white / 2 ** stops;
    const rampTop = 10 ** (Math.ceil(2 * Math.log10(white)) / 2);
    const {uniforms} = this.surface.material;
    uniforms.white.value = white;
    const sky = new THREE.Color(...this.model.sky).multiplyScalar(1 / white).convertLinearToSRGB();
    this.renderer.setClearColor(Math.max(...this.model.sky) > 0 ? sky : 0x1f2228);
    uniforms.rampTop.value = rampTop;
    uniforms.falseColour.value = byId('false-colour').checked;
    uniforms.edges.value = byId('mesh').checked;

    byId('exposure-text').textContent =
        `${stops > 0 ? '+' : ''}${stops.toFixed(1)}; white ${threeDigits(white)} lm/m²`;
    byId('legend').hidden = !byId('false-colour').checked;
    byId('ticks').replaceChildren(...RAMP.map((_, index) => {
      const tick = document.createElement('div');
      tick.textContent = threeDigits(rampTop * 10 ** (RAMP_DECADES * (index / (RAMP.length - 1) - 1)));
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
    this.readoutTimer = setTimeout(() => this.showReadout(), 50);
  }

  showReadout() {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(this.pointer, this.walker.camera);
    const hit = this.model.probe(caster.ray);
    byId('readout').textContent = hit === null ? '' :
        `${threeDigits(hit.radiosity.dot(LUMINANCE))} lm/m² ` +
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
