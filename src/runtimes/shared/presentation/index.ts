export {type PresentationOptions, Presenter} from './presenter.ts';
