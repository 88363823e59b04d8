import type {CanvasContext, CanvasContextProps, Device} from '@luma.gl/core';
import type {ANARIDevice, ANARIRenderer} from 'lumanari';
import {type DescribedScene, isDescribedScene, type Scene} from 'lumanari/scene';
import {AS_DESCRIBED, Lighting, STUDIO} from './lighting.ts';
import {Loader} from './loader.ts';
import {Navigation} from './navigation.ts';
import type {Opened} from './opened.ts';
import {Painter} from './painter.ts';
import {savePicture} from './save-picture.ts';
import {PICTURE_PARAMETERS, type Settings, settingsIn} from './settings.ts';
import {mainFileOf, type Source, stemOf, titleOf} from './sources.ts';
import {clearMessages, element, showError, showProgress, showTitle} from './ui/page.ts';
import {Panel} from './ui/panel.ts';
import {showPicked} from './ui/readouts.ts';
import {Timeline} from './ui/timeline.ts';
import {View} from './view.ts';

const DEFAULT_RENDERERS = {renderer: 'nanite', compare: 'raytrace'};
/** Behind a scene that has no renderer of its own. */
const BACKGROUND = [0.035, 0.038, 0.048, 1];
/** After a longer pause, as in a hidden tab, animation and flight go on from where they were. */
const LONGEST_STEP_SECONDS = 0.25;

/** Keeps the scene, the controls and the views in step. */
export class Viewer {
  readonly navigation: Navigation;
  readonly #anari: ANARIDevice;
  readonly #query: URLSearchParams;
  readonly #loader: Loader;
  readonly #lighting: Lighting;
  readonly #painter: Painter;
  readonly #panel = new Panel();
  readonly #timeline = new Timeline();
  readonly #views: View[];
  readonly #picture: Settings = {};
  /** One for each view that there has been. */
  #canvases: CanvasContext[];
  #opened: Opened | undefined;
  /** The scene's own renderer, when the settings were last taken from it. */
  #adopted: {renderer?: ANARIRenderer; version?: number} = {};

  constructor(anari: ANARIDevice, query: URLSearchParams) {
    this.#anari = anari;
    this.#query = query;
    this.#loader = new Loader(anari, settingsIn(query));
    this.#lighting = new Lighting(anari);
    this.#painter = new Painter(anari);
    this.navigation = new Navigation(anari, element('canvas'));
    this.#canvases = [anari.device.getDefaultCanvasContext()];
    this.#views = [new View(anari, this.#canvases[0], this.#askedRenderer('renderer'))];
    const split = element<HTMLInputElement>('split');
    split.oninput = () => document.body.style.setProperty('--split', `${split.value}%`);
    this.#run(performance.now());
  }

  /** What cannot be opened is reported, and leaves the scene as it is. */
  async open(source: Source, files?: File[]): Promise<void> {
    clearMessages();
    const opened = await this.#loader.open(source, files);
    if (!opened) return;
    const {scene} = opened;
    const isDescribed = isDescribedScene(scene);
    const saysHow = isDescribed && (scene.renderer || scene.world.state.light.length > 0);
    this.#opened = opened;
    this.#lighting.reset(saysHow ? AS_DESCRIBED : STUDIO, settingsIn(this.#query));
    this.#lighting.attach(scene.world);
    this.#adoptRenderer(scene, true);
    const playback = isDescribed ? scene.playback : {time: 0, playing: true};
    this.#timeline.show(scene.clips, playback, isDescribed);
    this.navigation.start(scene, isDescribed);
    showTitle(titleOf(source));
    showPicked();
    this.#refresh();
    if (!element('editor').hidden) await this.edit().catch(showError);
  }

  async openFiles(files: File[]): Promise<void> {
    const {file, isPanorama} = await mainFileOf(files);
    await (isPanorama ? this.openEnvironment(file) : this.open(file, files));
  }

  /** @param opening Of a scene, which would reset the lighting. Both are read at once. */
  async openEnvironment(source: Source, opening?: Promise<void>): Promise<void> {
    const [radiance] = await Promise.all([this.#loader.openEnvironment(source), opening]);
    if (!radiance) return;
    const {backdrop} = settingsIn(this.#query);
    this.#lighting.addEnvironment(titleOf(source), radiance, backdrop !== false);
    this.#refresh();
  }

  /** Adds a second view on this canvas or, with none, removes it. */
  compare(canvas: CanvasContextProps | undefined): void {
    this.#views.splice(1)[0]?.destroy();
    element('compared').hidden = !canvas;
    element('divider').hidden = !canvas;
    if (canvas) {
      this.#canvases[1] ??= this.#anari.device.createCanvasContext(canvas);
      const view = new View(this.#anari, this.#canvases[1], this.#askedRenderer('compare'));
      view.preset(this.#presetsOf(1));
      this.#views.push(view);
    }
    this.#refresh();
  }

  /** Goes on with all as it is, on another graphics device. */
  async moveTo(createGraphics: () => Promise<Device>): Promise<void> {
    // First, since destroying a context unconfigures its canvas.
    for (const canvas of this.#canvases) canvas.destroy();
    const graphics = await createGraphics();
    const others = this.#canvases.slice(1).map(({props}) => graphics.createCanvasContext(props));
    this.#canvases = [graphics.getDefaultCanvasContext(), ...others];
    this.#anari.replaceDevice(graphics);
    for (const [index, view] of this.#views.entries()) view.presentTo(this.#canvases[index]);
  }

  showAll(): void {
    this.navigation.frame(this.#opened?.scene.world.bounds ?? null);
  }

  /** At fractions of the canvas from its top left. */
  async pick(x: number, y: number, isPivot: boolean): Promise<void> {
    const {frame} = this.#views[x > this.#split ? this.#views.length - 1 : 0];
    const [width, height] = frame.size;
    const picked = await frame.pick(x * width, y * height);
    showPicked(picked, this.#opened?.scene);
    if (picked && isPivot) this.navigation.pivotOn(picked.position);
  }

  async savePicture(): Promise<void> {
    if (this.#opened)
      await savePicture(this.#views, this.#split, `${stemOf(this.#opened.source)}.png`);
  }

  /** Fills the editor, unless it has the present scene already. */
  async edit(): Promise<void> {
    const opened = this.#opened;
    const {edit} = await import('./ui/editor.ts');
    if (opened && opened === this.#opened) edit(opened, text => this.#applyEdit(opened, text));
  }

  get #split(): number {
    return element<HTMLInputElement>('split').valueAsNumber / 100;
  }

  #askedRenderer(role: keyof typeof DEFAULT_RENDERERS): string {
    const asked = this.#query.get(role) || DEFAULT_RENDERERS[role];
    try {
      this.#anari.getObjectInfo('renderer', asked);
      return asked;
    } catch (error) {
      showError(error);
      return DEFAULT_RENDERERS[role];
    }
  }

  /** The address overrules the scene. */
  #presetsOf(viewIndex: number): Settings {
    return {
      ...(this.#opened?.scene.renderer?.getParameters() ?? {background: BACKGROUND}),
      ...settingsIn(this.#query),
      ...(viewIndex > 0 && settingsIn(this.#query, 'compare.'))
    };
  }

  /** Takes up the scene's own renderer, if the scene is new or that has changed. */
  #adoptRenderer({renderer}: Scene, isNewScene = false): boolean {
    const isSameObject = renderer === this.#adopted.renderer;
    if (!isNewScene && isSameObject && renderer?.version === this.#adopted.version) return false;
    // A change of its parameters does not undo the user's choice of another renderer.
    const isOverruled = isNewScene ? this.#query.has('renderer') : isSameObject;
    this.#adopted = {renderer, version: renderer?.version};
    if (renderer && !isOverruled) this.#views[0].subtype = renderer.subtype;
    const presets = this.#presetsOf(0);
    for (const name of PICTURE_PARAMETERS) this.#picture[name] = presets[name];
    for (const [index, view] of this.#views.entries()) view.preset(this.#presetsOf(index));
    return true;
  }

  async #applyEdit(opened: Opened, text: string): Promise<number> {
    const {clip, time, playing} = this.#timeline.playback;
    const {scene: before} = opened;
    const lightCount = this.#lighting.sceneLightCount;
    const changed = await opened.apply(text);
    if (opened !== this.#opened) return changed.length;
    const scene = opened.scene as DescribedScene;
    if (scene !== before) this.#lighting.attach(scene.world);
    // Whoever has just written a light wants to see it.
    this.#lighting.settings.sceneLights ||= this.#lighting.sceneLightCount > lightCount;
    this.#adoptRenderer(scene);
    const same = scene.clips.find(({name}) => name === clip?.name);
    this.#timeline.show(scene.clips, same ? {clip: same, time, playing} : scene.playback, true);
    const camera = scene.cameras[0];
    if (scene === before && changed.includes(camera)) this.navigation.follow(camera, scene.bounds);
    this.#refresh();
    return changed.length;
  }

  /** Has the views take up all settings, and draw. */
  #applySettings(): void {
    try {
      this.#lighting.apply(this.navigation.upAxis);
      for (const view of this.#views) view.configure(this.#picture);
    } catch (error) {
      showError(error);
    }
    for (const [index, view] of this.#views.entries()) {
      view.invalidate();
      element(index === 0 ? 'first-name' : 'second-name').textContent = view.subtype;
    }
  }

  #refresh(): void {
    this.#applySettings();
    this.#panel.build({
      anari: this.#anari,
      views: this.#views,
      picture: this.#picture,
      lighting: this.#lighting,
      navigation: this.navigation,
      scene: this.#opened?.scene,
      onChange: () => this.#applySettings()
    });
  }

  #run(before: number): void {
    requestAnimationFrame(now => {
      this.#run(now);
      if (this.#anari.device.isLost) return showProgress({label: 'Waiting for the GPU'});
      const scene = this.#opened?.scene;
      const seconds = Math.min(Math.max(now - before, 0) / 1000, LONGEST_STEP_SECONDS);
      if (scene) this.#update(scene, seconds);
      const painting = scene && this.#painter.paint(this.#views);
      showProgress(this.#loader.progress ?? painting);
    });
  }

  #update(scene: Scene, seconds: number): void {
    // A view that is being prepared could never catch up with a moving scene.
    const isHeld = this.#views.some(view => view.isPreparing);
    const isPosed = !isHeld && this.#timeline.advance(seconds);
    if (isPosed && this.#adoptRenderer(scene)) this.#applySettings();
    const hasMoved = !isHeld && this.navigation.update(seconds);
    for (const view of this.#views) {
      view.show(this.#lighting.world, this.navigation.camera);
      if (isPosed || hasMoved) view.invalidate();
    }
  }
}
