export {MaterialPass, visibilityBindings} from '../shared/index.ts';
