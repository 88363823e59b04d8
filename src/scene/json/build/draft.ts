// Brings objects in line with a description in two steps: all that can fail, and then the commits.

import type {ANARIDevice, ANARIObject} from 'lumanari';
import {messageOf} from '../../errors.ts';
import type {Pose} from '../animation/choreography.ts';
import {differences, isSame, type Parameters} from '../committed.ts';
import {blame, type Path, SceneError} from '../errors.ts';
import type {Entry} from '../format/values.ts';
import type {NamedType} from '../tables.ts';

export type MemberType = NamedType | 'camera' | 'renderer' | 'world';

export interface Declaration {
  type: MemberType;
  subtype?: string;
  /** Of the entry that it comes from. */
  path: Path;
  /** Both are unset for an object that an entry only implies, such as the group around a surface. */
  id?: string;
  entry?: Entry;
  isMoving?: boolean;
  /** Set where the parameters follow from the entry and these objects alone, whatever the pose. */
  fixedWith?: readonly ANARIObject[];
  parametersAt(pose: Pose): Parameters;
}

export interface Member extends Declaration {
  object: ANARIObject;
  /** As it was last posed. */
  parameters: Parameters;
  /** Of the object, when it was last known to be as declared. */
  readonly version: number;
}

/** The device's errors, as in `matte material "wall": parameter "color" must be…`. */
const PARAMETER_FAULT = /: parameter "([^"]+)" (.*)$/s;

type Maker = (anari: ANARIDevice, parameters: never, subtype: never) => ANARIObject;

const MAKERS: Record<MemberType, Maker> = {
  geometry: (anari, parameters, subtype) => anari.newGeometry(subtype, parameters),
  sampler: (anari, parameters, subtype) => anari.newSampler(subtype, parameters),
  material: (anari, parameters, subtype) => anari.newMaterial(subtype, parameters),
  light: (anari, parameters, subtype) => anari.newLight(subtype, parameters),
  camera: (anari, parameters, subtype) => anari.newCamera(subtype, parameters),
  renderer: (anari, parameters, subtype) => anari.newRenderer(subtype, parameters),
  surface: (anari, parameters) => anari.newSurface(parameters),
  group: (anari, parameters) => anari.newGroup(parameters),
  instance: (anari, parameters) => anari.newInstance(parameters),
  world: (anari, parameters) => anari.newWorld(parameters)
};

function create(anari: ANARIDevice, {type, subtype}: Declaration, parameters: Parameters) {
  // The format has checked both against the device's tables.
  return MAKERS[type](anari, parameters as never, subtype as never);
}

function faultOf({path, entry = {}}: Declaration, error: unknown): SceneError {
  const [, name, phrase] = PARAMETER_FAULT.exec(messageOf(error)) ?? [];
  if (!name || error instanceof SceneError) return blame(path, error);
  if (name in entry) return new SceneError([...path, name], `it ${phrase}`);
  return new SceneError(path, `its "${name}" ${phrase}`);
}

function commitChanges(object: ANARIObject, from: Parameters, to: Parameters): boolean {
  const changes = differences(from, to).map(name => [name, to[name]]);
  if (changes.length > 0) object.setParameters(Object.fromEntries(changes)).commitParameters();
  return changes.length > 0;
}

function memberOf(declaration: Declaration, object: ANARIObject, parameters: Parameters): Member {
  // Named one by one, which is several times faster than a spread of so many shapes.
  const {type, subtype, path, id, entry, isMoving, fixedWith, parametersAt} = declaration;
  const {version} = object;
  return {
    type,
    subtype,
    path,
    id,
    entry,
    isMoving,
    fixedWith,
    parametersAt,
    object,
    parameters,
    version
  };
}

/** Whether an object is known to be as its entry says, without working that out again. */
export function isUntouched({fixedWith, object, version}: Member): boolean {
  return fixedWith !== undefined && object.version === version;
}

/** Commits what has moved. Other parameters stay as the application may have set them. */
export function repose(member: Member, pose: Pose): boolean {
  const {object, parameters} = member;
  member.parameters = member.parametersAt(pose);
  return commitChanges(object, parameters, member.parameters);
}

export class Draft {
  /** By a key that is the same from one edit to the next. */
  readonly members = new Map<string, Member>();
  readonly #anari: ANARIDevice;
  #previous: ReadonlyMap<string, Member>;
  readonly #pose: Pose;
  readonly #outdated: Member[] = [];
  /** Their objects, and the new ones. */
  readonly #changed: ANARIObject[] = [];

  constructor(anari: ANARIDevice, previous: ReadonlyMap<string, Member>, pose: Pose) {
    this.#anari = anari;
    this.#previous = previous;
    this.#pose = pose;
  }

  /** The object for a declaration. One that exists already is not changed until `commit`. */
  put<Made extends ANARIObject>(key: string, declaration: Declaration): Made {
    const last = this.#previous.get(key);
    const isAsItWas =
      last &&
      isUntouched(last) &&
      isSame(last.fixedWith, declaration.fixedWith) &&
      isSame(last.entry, declaration.entry);
    const member = isAsItWas
      ? memberOf(declaration, last.object, last.parameters)
      : this.#reconcile(declaration, last?.object);
    this.members.set(key, member);
    return member.object as Made;
  }

  /** Throws, blaming `path`, if a member's object would refuse a pose. */
  rehearse(member: Member, pose: Pose, path: Path): void {
    try {
      create(this.#anari, member, member.parametersAt(pose));
    } catch (error) {
      throw new SceneError(path, `at ${pose.time} s, ${messageOf(error)}`);
    }
  }

  /** Returns the objects that are new or have been committed. */
  commit(): ANARIObject[] {
    // They lead to their own draft, and so to all that any earlier edit has loaded.
    this.#previous = new Map();
    // These then count as touched, since a commit also takes up what the application has staged.
    for (const {object, parameters} of this.#outdated) {
      commitChanges(object, object.copyParameters() as Parameters, parameters);
    }
    return this.#changed;
  }

  #reconcile(declaration: Declaration, last: ANARIObject | undefined): Member {
    const parameters = this.#attempt(declaration, () => declaration.parametersAt(this.#pose));
    const current = last?.copyParameters() as Parameters;
    // Skins are checked against their geometry's joints, and must not meet the old ones.
    const canKeep =
      last?.subtype === (declaration.subtype ?? 'default') &&
      isSame(current['vertex.joint'], parameters['vertex.joint']);
    if (canKeep && differences(current, parameters).length === 0) {
      return memberOf(declaration, last, parameters);
    }
    // For an object that is kept, this one only shows that its commit will succeed.
    const made = this.#attempt(declaration, () => create(this.#anari, declaration, parameters));
    const member = memberOf(declaration, canKeep ? last : made, parameters);
    if (canKeep) this.#outdated.push(member);
    this.#changed.push(member.object);
    return member;
  }

  #attempt<Result>(declaration: Declaration, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw faultOf(declaration, error);
    }
  }
}
