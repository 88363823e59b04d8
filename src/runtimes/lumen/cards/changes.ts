import {areAlike} from '../../gpu/index.ts';
import type {SceneCache} from '../../shared/index.ts';
import type {IlluminationJob} from '../job.ts';

/** Cards keep this many bits of the versions of pages and tiles. */
const DETAIL_VERSIONS = 2 ** 16;

/** Turns what has happened since the last drawing into versions, which cards compare with their own. */
export class CardChanges {
  readonly versions = {
    lightAge: 0,
    lightVersion: 0,
    shapeVersion: 0,
    pageVersion: 0,
    tileVersion: 0,
    isSettling: 0
  };
  /** Whether no page, or no tile, has come. Cards are captured again when one has, and ask anew. */
  keepsPages = false;
  keepsTiles = false;
  #seen = {sight: [] as unknown[], wasRefining: false};
  #hasUnsettledMotion = false;

  advance(job: IlluminationJob, {streamer, textures}: SceneCache) {
    const {options, views, focus, hasMoved, isRefining} = job;
    const {versions} = this;
    const seen = this.#seen;
    const sight = [focus.center, focus.radius, views.views[0].forward, options.quality];
    // A still does not wait for the light of an earlier arrangement to fade.
    const isRelit = job.lightAge === 0 || (isRefining && (hasMoved || this.#hasUnsettledMotion));
    this.#hasUnsettledMotion = !isRelit && (hasMoved || this.#hasUnsettledMotion);
    versions.lightAge = isRelit ? 0 : versions.lightAge + 1;
    versions.lightVersion += Number(isRelit);
    versions.shapeVersion += Number(hasMoved);
    // Tiles come after the last refining drawing.
    versions.isSettling = Number(isRefining || seen.wasRefining);

    const pageVersion = streamer.pool.version % DETAIL_VERSIONS;
    const tileVersion = textures.version % DETAIL_VERSIONS;
    this.keepsPages = pageVersion === versions.pageVersion;
    this.keepsTiles = tileVersion === versions.tileVersion;
    Object.assign(versions, {pageVersion, tileVersion});
    this.#seen = {sight, wasRefining: isRefining};
    return {hasWorldChanged: isRelit || hasMoved, hasSightChanged: !areAlike(sight, seen.sight)};
  }
}
