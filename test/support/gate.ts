/** Holds back whatever awaits `passed`, until the test calls `open`. */
export function gate() {
  let open;
  const passed = new Promise(resolve => {
    open = resolve;
  });
  return {open, passed};
}
