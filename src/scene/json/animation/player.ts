// A scene's clips. They and their times outlast edits, so that an editor never stops the show.

import type {ANARIObject} from 'lumanari';
import type {Clip} from '../../animation/clip.ts';
import type {Build} from '../build/builder.ts';
import {type Member, repose} from '../build/draft.ts';
import {ORBIT_SPEED} from '../build/shorthands.ts';
import {isSame} from '../committed.ts';
import type {SceneDescription} from '../format/description.ts';
import {camerasOf, type Times} from './choreography.ts';
import {motionsOf, periodOf} from './motions.ts';

/** Of the clip of a scene that moves without any keyframes of its own. */
const MOTIONS_CLIP = 'motions';

function timesIn({clips = [], time}: SceneDescription): Times {
  const posed = clips.flatMap(({name, time}) =>
    time === undefined ? [] : [[name, time] as const]
  );
  return {clips: new Map(posed), time};
}

/** The longest period of what moves without keyframes, or undefined if nothing does. */
function longestPeriod({description, models}: Build): number | undefined {
  const {instances = [], lights = []} = description;
  const orbits = camerasOf(description).flatMap(({entry: {orbit}}) =>
    orbit ? [periodOf({'@@type': 'spin', speed: orbit.speed ?? ORBIT_SPEED})] : []
  );
  const periods = [
    ...orbits,
    ...[...instances, ...lights].flatMap(motionsOf).map(periodOf),
    ...[...models.values()].flatMap(({clip}) => clip?.duration ?? [])
  ];
  return periods.length > 0 ? periods.reduce((one, other) => Math.max(one, other)) : undefined;
}

export class Player {
  clips: Clip[] = [];
  times: Times = {clips: new Map(), time: undefined};
  #build: Build | undefined;
  #moving: Member[] = [];

  /** The present times, unless the description has changed those that it gives. */
  timesFor(description: SceneDescription): Times {
    const flat = ({clips, time}: Times) => [time, ...clips];
    const given = timesIn(description);
    const last = this.#build && timesIn(this.#build.description);
    return last && isSame(flat(last), flat(given)) ? this.times : given;
  }

  /** Returns the objects that had to follow a model into its pose. */
  adopt(build: Build): ANARIObject[] {
    const times = this.timesFor(build.description);
    this.#build = build;
    this.#moving = [...build.draft.members.values()].filter(({isMoving}) => isMoving);
    const {speed = 1, loop} = build.description.playback ?? {};
    const stretch = speed === 0 ? 0 : (loop === 'ping-pong' ? 2 : 1) / Math.abs(speed);
    const durations = new Map(
      Array.from(build.choreography.clips, ([name, {duration}]) => [name, duration])
    );
    const period = durations.size === 0 ? longestPeriod(build) : undefined;
    if (period !== undefined) durations.set(MOTIONS_CLIP, period);
    this.clips = Array.from(durations, ([name, duration]) => {
      const clip = this.clips.find(known => known.name === name) ?? this.#newClip(name);
      return Object.assign(clip, {duration: duration * stretch});
    });
    return this.#pose(times);
  }

  #newClip(name: string): Clip {
    const others = () => [...this.times.clips].filter(([other]) => other !== name);
    return {
      name,
      duration: 0,
      setTime: seconds => {
        if (!Number.isFinite(seconds)) {
          throw new Error(`The time of clip "${name}" must be a finite number, not ${seconds}.`);
        }
        this.#pose({clips: new Map([...others(), [name, seconds]]), time: seconds});
      },
      reset: () => void this.#pose({clips: new Map(others()), time: others().at(-1)?.[1]})
    };
  }

  #pose(times: Times): ANARIObject[] {
    const {models, choreography, description} = this.#build as Build;
    this.times = times;
    for (const model of models.values()) model.pose(times.time, description.playback);
    const pose = choreography.poseAt(times);
    return this.#moving.filter(member => repose(member, pose)).map(({object}) => object);
  }
}
