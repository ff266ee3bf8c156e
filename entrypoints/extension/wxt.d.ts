import 'wxt/browser';

// `wxt prepare` would generate this, but then the type check would depend on a build step.
declare module 'wxt/browser' {
  interface WxtRuntime {
    getURL(path: `/${string}`): string;
  }
}
