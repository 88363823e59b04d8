import {defaultClientConditions} from 'vite';
import {APP, describeAppUnderVite} from './app.ts';

describeAppUnderVite("an application on the checkout's source", () => ({
  root: APP,
  resolve: {conditions: ['lumanari-source', ...defaultClientConditions]}
}));
