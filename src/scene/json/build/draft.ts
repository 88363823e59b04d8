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
  parametersAt(pose: Pose): Parameters;
}

export interface Member extends Declaration {
  object: ANARIObject;
  /** As it was last posed. */
  parameters: Parameters;
}

/** The device's errors, as in `matte material "wall": parameter "color" must be…`. */
const PARAMETER_FAULT = /: parameter "([^"]+)" (.*)$/s;

function create(anari: ANARIDevice, {type, subtype}: Declaration, parameters: Parameters) {
  // The format has checked both against the device's tables.
  const [name, values] = [subtype, parameters] as never[];
  const makers: Record<MemberType, () => ANARIObject> = {
    geometry: () => anari.newGeometry(name, values),
    sampler: () => anari.newSampler(name, values),
    material: () => anari.newMaterial(name, values),
    light: () => anari.newLight(name, values),
    camera: () => anari.newCamera(name, values),
    renderer: () => anari.newRenderer(name, values),
    surface: () => anari.newSurface(parameters),
    group: () => anari.newGroup(parameters),
    instance: () => anari.newInstance(parameters),
    world: () => anari.newWorld(parameters)
  };
  return makers[type]();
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
  readonly #touched: Member[] = [];

  constructor(anari: ANARIDevice, previous: ReadonlyMap<string, Member>, pose: Pose) {
    this.#anari = anari;
    this.#previous = previous;
    this.#pose = pose;
  }

  /** The object for a declaration. One that exists already is not changed until `commit`. */
  put<Made extends ANARIObject>(key: string, declaration: Declaration): Made {
    const parameters = this.#attempt(declaration, () => declaration.parametersAt(this.#pose));
    const last = this.#previous.get(key)?.object;
    const current = last?.copyParameters() as Parameters;
    // Skins are checked against their geometry's joints, and must not meet the old ones.
    const canKeep =
      last?.subtype === (declaration.subtype ?? 'default') &&
      isSame(current['vertex.joint'], parameters['vertex.joint']);
    const isUnchanged = canKeep && differences(current, parameters).length === 0;
    // For an object that is kept, this one only shows that its commit will succeed.
    const made = isUnchanged
      ? last
      : this.#attempt(declaration, () => create(this.#anari, declaration, parameters));
    // Named one by one, which is several times faster than a spread of so many shapes.
    const {type, subtype, path, id, entry, isMoving, parametersAt} = declaration;
    const object = canKeep ? last : made;
    const member = {type, subtype, path, id, entry, isMoving, parametersAt, object, parameters};
    this.members.set(key, member);
    if (!isUnchanged) this.#touched.push(member);
    return object as Made;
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
    for (const {object, parameters} of this.#touched) {
      commitChanges(object, object.copyParameters() as Parameters, parameters);
    }
    return this.#touched.map(({object}) => object);
  }

  #attempt<Result>(declaration: Declaration, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw faultOf(declaration, error);
    }
  }
}
