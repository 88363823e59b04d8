// A minifier leaves template literals alone, so the comments and the indentation of shaders would
// reach every page. Plain JavaScript, because `prepare` runs it.

const SHADER = /\/\* wgsl \*\/ `((?:\\.|[^`\\])*)`/gs;
const COMMENT = /\/\/.*/g;
/** Not around operators, where the space may part two tokens, as in `a - -b`. */
const NEEDLESS_SPACE = / ?([\n()[\]{},:;]) ?/g;

/**
 * Strips the literals of a module that are marked as WGSL. Statements keep their lines, for the
 * compiler's messages.
 *
 * @param {string} module
 */
export function stripWgsl(module) {
  return module.replace(SHADER, (_, /** @type {string} */ shader) => {
    const spaced = shader
      .replace(COMMENT, '')
      .replace(/\s*\n\s*/g, '\n')
      .replace(/ +/g, ' ');
    return `\`${spaced.replace(NEEDLESS_SPACE, '$1')}\``;
  });
}
