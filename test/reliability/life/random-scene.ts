// A scene that edits itself at random.

import {lookingAt} from '../../support/scenes.ts';
import {blob, cube, knot, placed, seededRandom} from '../../support/shapes.ts';
import {meshParameters, newStage} from './stage.ts';

const MESHES = [cube(), blob(2), blob(5, 0.3), knot(24, 6)];
const SIZES = [
  [16, 12],
  [13, 17],
  [20, 12]
];
const SLOTS = 4;

/**
 * Every kind of object is edited, and replaced by a new one. The slab, the sun and the lamp always
 * stay. A plain scene needs no other shaders than the stage; a rich one has most features.
 */
export class RandomScene {
  readonly world;
  readonly #anari;
  readonly #random: () => number;
  readonly #isRich: boolean;
  readonly #stretchesEvenly: boolean;
  readonly #stage;
  readonly #objects = {};
  readonly #stretched = new WeakSet();

  constructor(anari, seed: number, {isRich = false, stretchesEvenly = false} = {}) {
    this.#anari = anari;
    // Neighbouring seeds would begin alike.
    this.#random = seededRandom(Math.imul(seed, 0x9e3779b9));
    this.#isRich = isRich;
    this.#stretchesEvenly = stretchesEvenly;
    const stage = newStage(anari);
    this.#stage = {...stage, lights: [stage.sun, stage.lamp]};
    if (isRich) this.#addEveryFeature();
    for (const [type, create] of Object.entries(this.#makers))
      this.#objects[type] = Array.from({length: SLOTS}, create);
    this.world = anari.newWorld(this.#worldParameters());
  }

  /** Commits one change to the scene, or to a frame of it. */
  edit(frame): void {
    const edits = [...this.#sceneEdits(), ...this.#frameEdits(frame)];
    this.#oneOf(edits)().commitParameters();
  }

  /** Empties the world of all but what always stays. */
  clear(): void {
    const {slab, lights} = this.#stage;
    this.world.setParameters({instance: [slab], surface: [], light: lights}).commitParameters();
  }

  /** Whether a frame has drawn a mesh that may have been built in another shape than it now has. */
  showsStretchedMesh({committedWorld}): boolean {
    const isStretched = entry => this.#stretched.has(entry?.surface.state.geometry);
    return committedWorld.layout.surfaces.some(isStretched);
  }

  chance(share: number): boolean {
    return this.#random() < share;
  }

  get #makers() {
    const anari = this.#anari;
    return {
      geometry: () => this.#newGeometry(),
      material: () => this.#newMaterial(),
      light: () => this.#newLight(),
      surface: () =>
        anari.newSurface({geometry: this.#any('geometry'), material: this.#any('material')}),
      group: () => anari.newGroup({surface: this.#some('surface')}),
      instance: () => anari.newInstance({group: this.#any('group'), transform: this.#placements()})
    };
  }

  #sceneEdits() {
    const {world} = this;
    const {sun, lamp} = this.#stage;
    const edit = (type, parameters) => () => this.#any(type).setParameters(parameters());
    const reshape = parameters => () => {
      const geometry = this.#any('geometry');
      return geometry.subtype === 'triangle'
        ? geometry.setParameters(parameters(geometry))
        : geometry;
    };
    const replace = type => () => {
      const made = this.#makers[type]();
      this.#objects[type][Math.floor(this.#random() * SLOTS)] = made;
      return made;
    };
    return [
      ...Object.keys(this.#makers).map(replace),
      reshape(() => meshParameters(this.#oneOf(MESHES))),
      reshape(geometry => {
        const indices = geometry.getParameter('primitive.index');
        const {positions} = MESHES.find(mesh => mesh.indices === indices);
        this.#stretched.add(geometry);
        const stretch = this.#triple(0.7, 1.3);
        if (this.#stretchesEvenly) stretch.fill(stretch[0]);
        return {'vertex.position': positions.map((value, at) => value * stretch[at % 3])};
      }),
      () => {
        const material = this.#any('material');
        return material.setParameters(this.#looksOf(material.subtype));
      },
      () => this.#any('light').setParameter('color', this.#triple(0.2, 1)),
      edit('surface', () => ({material: this.#any('material')})),
      edit('surface', () => ({geometry: this.#any('geometry')})),
      edit('surface', () => ({visible: this.chance(0.8), id: this.#oneOf([undefined, 9])})),
      edit('group', () => ({surface: this.#some('surface')})),
      edit('instance', () => ({group: this.#any('group'), visible: this.chance(0.8)})),
      edit('instance', () => ({transform: this.#placements()})),
      () => {
        const instance = this.#any('instance');
        const shift = this.#triple(-0.2, 0.2);
        const moved = (value, at) => value + (shift[(at % 16) - 12] ?? 0);
        return instance.setParameter('transform', instance.getParameter('transform').map(moved));
      },
      () => sun.setParameter('direction', this.#triple(-1, 1).with(1, -2)),
      () => lamp.setParameter('position', this.#triple(-2, 2).with(1, 4)),
      () => world.setParameters(this.#worldParameters()),
      () => world.setParameters(this.#worldParameters())
    ];
  }

  #frameEdits(frame) {
    const {camera, renderer} = frame.state;
    return [
      () => frame.setParameter('size', this.#oneOf(SIZES)),
      () => camera.setParameters(lookingAt(this.#triple(-3, 3).with(1, 4).with(2, 6))),
      () => renderer.setParameter('ambientRadiance', 0.1 + 0.4 * this.#random())
    ];
  }

  /** Inside the slab, so that edits ask for no other variant of the shaders. */
  #addEveryFeature(): void {
    const anari = this.#anari;
    const geometry = anari.newGeometry('sphere', {
      'vertex.position': [0, 0, 0],
      radius: 0.1,
      segments: 6
    });
    const surfaces = ['blend', 'mask'].map(alphaMode => {
      const looks = {baseColor: this.#newSampler(), alphaMode, opacity: 0.7, emissive: [0, 0, 0.1]};
      return anari.newSurface({geometry, material: anari.newMaterial('physicallyBased', looks)});
    });
    const group = this.#stage.slab.getParameter('group');
    group
      .setParameter('surface', [...group.getParameter('surface'), ...surfaces])
      .commitParameters();
    this.#stage.lights.push(anari.newLight('spot', {intensity: 0}));
  }

  #worldParameters() {
    const {slab, lights} = this.#stage;
    return {
      instance: [slab, ...this.#some('instance')],
      surface: this.#objects.surface.filter(() => this.chance(0.1)),
      light: [...lights, ...this.#some('light')]
    };
  }

  #newGeometry() {
    const anari = this.#anari;
    if (!this.#isRich || this.chance(0.7))
      return anari.newGeometry('triangle', meshParameters(this.#oneOf(MESHES)));
    const points = Float32Array.from([0, 1, 2, 3].flatMap(() => this.#triple(-1, 1)));
    const subtype = this.#oneOf(['sphere', 'cylinder']);
    return anari.newGeometry(subtype, {'vertex.position': points, radius: 0.4, segments: 6});
  }

  #newMaterial() {
    const subtype = this.#isRich && this.chance(0.6) ? 'physicallyBased' : 'matte';
    return this.#anari.newMaterial(subtype, this.#looksOf(subtype));
  }

  #looksOf(subtype: string) {
    const color = this.#isRich && this.chance(0.4) ? this.#newSampler() : this.#triple(0.1, 0.8);
    if (subtype === 'matte') return {color};
    return {
      baseColor: color,
      metallic: this.#oneOf([0, 1]),
      roughness: 0.5 + 0.5 * this.#random(),
      emissive: this.chance(0.3) ? this.#triple(0, 0.5) : undefined,
      alphaMode: this.#oneOf(['opaque', 'opaque', 'blend', 'mask']),
      opacity: this.#oneOf([0.3, 0.7])
    };
  }

  #newSampler() {
    const anari = this.#anari;
    const side = this.#oneOf([2, 16, 200]);
    const tint = [...this.#triple(40, 200), 0xff];
    const data = Uint8Array.from({length: 4 * side * side}, (_, at) => tint[at % 4]);
    return anari.newSampler('image2D', {image: anari.newArray({data, dimensions: [side, side]})});
  }

  #newLight() {
    const position = this.#triple(-3, 3).with(1, 4);
    const subtype = this.#isRich ? this.#oneOf(['point', 'spot']) : 'point';
    const aim = subtype === 'spot' ? {direction: [0, -1, 0]} : {};
    return this.#anari.newLight(subtype, {position, intensity: 3, ...aim});
  }

  #placements(): number[] {
    return Array.from({length: this.#oneOf([0, 1, 1, 2, 5])}, () =>
      placed({
        at: this.#triple(-2.5, 2.5).with(1, 0.4 + this.#random()),
        turn: this.#triple(-3, 3),
        scale: this.#triple(0.3, 0.7).with(0, this.#oneOf([-0.5, 0.5]))
      })
    ).flat();
  }

  #oneOf(list) {
    return list[Math.floor(this.#random() * list.length)];
  }

  #any(type: string) {
    return this.#oneOf(this.#objects[type]);
  }

  #some(type: string) {
    return this.#objects[type].filter(() => this.chance(0.7));
  }

  #triple(least: number, most: number): number[] {
    return [0, 1, 2].map(() => least + this.#random() * (most - least));
  }
}
