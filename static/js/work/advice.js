// The server's advice on text as it is typed. The page holds no rule of its own.

const PAUSE_MS = 150;

/** Return a function to call on each edit. `show` gets only the advice on the newest text. */
export function adviser(desk, box, show) {
  let timer;
  async function ask() {
    const text = box.value;
    const advice = box.isConnected && (await desk.feedback({ text }));
    if (advice && box.isConnected && box.value === text) show(advice);
  }
  return () => {
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MS);
  };
}
