// The viewer calls this with its device. Replace the file to add renderers of your own: it may
// import 'lumanari' and 'lumanari/runtime'. `lumanari view --runtime FILE` serves FILE in its place.

/** @param {import('lumanari').ANARIDevice} _anari */
export default function register(_anari) {}
