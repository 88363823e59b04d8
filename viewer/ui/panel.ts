import {type ANARIDevice, type ParameterInfo, ToneMapMode} from 'lumanari';
import type {Scene} from 'lumanari/scene';
import {type FolderApi, Pane} from 'tweakpane';
import type {Lighting} from '../lighting.ts';
import type {Navigation} from '../navigation.ts';
import {PICTURE_PARAMETERS, type Settings} from '../settings.ts';
import type {View} from '../view.ts';
import {element} from './page.ts';
import {addParameter, isEveryday, optionsOf} from './parameter-controls.ts';

/** What the panel edits. */
export interface Subjects {
  anari: ANARIDevice;
  views: readonly View[];
  picture: Settings;
  lighting: Lighting;
  navigation: Navigation;
  scene: Scene | undefined;
  /** Has every view take up the settings, and draw. */
  onChange(): void;
}

const VIEW_TITLES = ['Renderer', 'Compared with'];
const NONE = -1;

/** The settings. It shows them as they are when it is built, so build it again when they change. */
export class Panel {
  readonly #isExpanded = new Map<string, boolean>();
  #pane: Pane | undefined;
  #variant = {scene: undefined as Scene | undefined, index: NONE};

  build(subjects: Subjects): void {
    const container = element('panel');
    const {scrollTop} = container;
    this.#pane?.dispose();
    const pane = new Pane({container});
    this.#pane = pane;
    for (const [index, view] of subjects.views.entries())
      this.#addRenderer(this.#addFolder(pane, VIEW_TITLES[index], true), view, subjects);
    this.#addLighting(this.#addFolder(pane, 'Light', true), subjects);
    this.#addPicture(this.#addFolder(pane, 'Picture', true), subjects);
    this.#addScene(this.#addFolder(pane, 'Scene', false), subjects);
    container.scrollTop = scrollTop;
  }

  #addFolder(parent: Pane | FolderApi, title: string, startsExpanded: boolean): FolderApi {
    const key = `${parent.title}/${title}`;
    const folder = parent.addFolder({title, expanded: this.#isExpanded.get(key) ?? startsExpanded});
    return folder.on('fold', ({expanded}) => this.#isExpanded.set(key, expanded));
  }

  #addRenderer(folder: FolderApi, view: View, subjects: Subjects): void {
    const {anari, onChange} = subjects;
    const options = optionsOf(anari.getObjectSubtypes('renderer'));
    const {description = '', parameters = []} = anari.getObjectInfo('renderer', view.subtype);
    const choice = folder.addBinding(view, 'subtype', {label: 'Renderer', options});
    choice.element.title = description;
    choice.on('change', () => {
      onChange();
      // The pane is still in its event.
      queueMicrotask(() => this.build(subjects));
    });

    const own = parameters
      .filter(name => name !== 'name' && !PICTURE_PARAMETERS.includes(name))
      .map(name => ({
        name,
        info: anari.getParameterInfo('renderer', view.subtype, name) as ParameterInfo
      }))
      .sort((a, b) => Number(b.name === 'debugView') - Number(a.name === 'debugView'));
    const addAll = (parent: FolderApi, everyday: boolean) => {
      for (const {name, info} of own.filter(({name, info}) => isEveryday(name, info) === everyday))
        addParameter(parent, view.settings, name, info, onChange);
    };
    addAll(folder, true);
    addAll(this.#addFolder(folder, 'More', false), false);
  }

  #addLighting(folder: FolderApi, {lighting, onChange}: Subjects): void {
    const {settings} = lighting;
    const environments = optionsOf(lighting.environmentNames);
    folder.addBinding(settings, 'sun', {label: 'Sun', min: 0, max: 10, step: 0.1});
    folder.addBinding(settings, 'sunAzimuth', {label: 'Azimuth', min: -180, max: 180, step: 1});
    folder.addBinding(settings, 'sunElevation', {label: 'Elevation', min: 0, max: 90, step: 1});
    folder.addBinding(settings, 'sunSize', {label: 'Size', min: 0, max: 20, step: 0.1});
    folder.addBinding(settings, 'environment', {label: 'Environment', options: environments});
    folder.addBinding(settings, 'strength', {label: 'Strength', min: 0, max: 4, step: 0.05});
    folder.addBinding(settings, 'rotation', {label: 'Rotation', min: -180, max: 180, step: 1});
    folder.addBinding(settings, 'backdrop', {label: 'As backdrop'});
    if (lighting.sceneLightCount > 0)
      folder.addBinding(settings, 'sceneLights', {label: "Scene's lights"});
    folder.on('change', onChange);
  }

  #addPicture(folder: FolderApi, {anari, views, picture, onChange}: Subjects): void {
    const shown = {
      stops: Math.log2((picture.exposure as number | undefined) || 1),
      toneMapMode: picture.toneMapMode ?? ToneMapMode.pbrNeutral
    };
    const set = (values: Settings) => {
      Object.assign(picture, values);
      onChange();
    };
    folder
      .addBinding(shown, 'stops', {label: 'Exposure', min: -8, max: 8, step: 0.1})
      .on('change', ({value}) => set({exposure: 2 ** value}));
    folder
      .addBinding(shown, 'toneMapMode', {label: 'Tone map', options: ToneMapMode})
      .on('change', ({value}) => set({toneMapMode: value}));
    const more = this.#addFolder(folder, 'More', false);
    for (const name of PICTURE_PARAMETERS) {
      if (name === 'exposure' || name === 'toneMapMode') continue;
      const info = anari.getParameterInfo('renderer', views[0].subtype, name) as ParameterInfo;
      addParameter(more, picture, name, info, onChange);
    }
  }

  #addScene(folder: FolderApi, {scene, navigation, onChange}: Subjects): void {
    folder.addBinding(navigation, 'upAxis', {label: 'Up', options: optionsOf(['y', 'z'])});
    folder.on('change', onChange);
    if (!scene) return;
    const listOf = (none: string, names: (string | undefined)[]) => [
      {text: none, value: NONE},
      ...names.map((name, value) => ({text: name || `${value}`, value}))
    ];
    const {cameras, variants} = scene;
    // A list reports only changes, so this one returns to its heading for the next choice.
    const goTo = {camera: NONE};
    const cameraList = folder.addBinding(goTo, 'camera', {
      label: 'Camera',
      options: listOf(
        'Go to…',
        cameras.map(camera => camera.getParameter('name'))
      ),
      hidden: cameras.length === 0
    });
    cameraList.on('change', ({value}) => {
      if (value === NONE) return;
      navigation.follow(cameras[value], scene.world.bounds);
      goTo.camera = NONE;
      queueMicrotask(() => cameraList.refresh());
    });
    if (this.#variant.scene !== scene) this.#variant = {scene, index: NONE};
    folder
      .addBinding(this.#variant, 'index', {
        label: 'Variant',
        options: listOf(
          'Default',
          variants.map(({name}) => name)
        ),
        hidden: variants.length === 0
      })
      .on('change', ({value}) => (value === NONE ? variants[0].reset() : variants[value].apply()));
  }
}
