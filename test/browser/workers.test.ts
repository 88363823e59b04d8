import {APP, describeAppUnderVite} from './app.ts';
import {FROM_SOURCE} from './browser.ts';

describeAppUnderVite("an application on the checkout's source", () => ({
  ...FROM_SOURCE,
  root: APP
}));
