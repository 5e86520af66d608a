// Whether a document still has work to do. It sees what the page schedules, so it need not wait a fixed time.
const SOON_MS = 300;  // any timer that is due so soon after an action may be the one that notices it

const native = {setTimeout: setTimeout.bind(window), requestAnimationFrame: requestAnimationFrame.bind(window)};
const timers = new Map();
let action = {};  // our last click, input or scroll; at first, the load
let cause = null;  // while a timer runs, the action that it goes back to
let openRequests = 0, requestsMade = 0, signsOfWork = 0;

function wrap(owner, name, around) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply: around});
}

function causedBy(origin, callback) {
  return function (...given) {
    cause = origin;
    if (origin === action) signsOfWork++;
    try { return callback.apply(this, given); } finally { cause = null; }
  };
}

for (const name of ['setTimeout', 'setInterval']) {
  wrap(window, name, (schedule, self, [given, delay, ...rest]) => {
    const origin = cause ?? action, wait = Number(delay) || 0;
    const callback = causedBy(origin, typeof given === 'function' ? given : () => (0, eval)(String(given)));
    const id = schedule.call(window, function (...passed) {
      if (name === 'setTimeout') timers.delete(id);
      else timers.set(id, {origin, due: performance.now() + wait});
      return callback.apply(this, passed);
    }, delay, ...rest);
    timers.set(id, {origin, due: performance.now() + wait});
    return id;
  });
}
for (const name of ['clearTimeout', 'clearInterval']) {
  wrap(window, name, (clear, self, [id]) => { timers.delete(id); clear.call(window, id); });
}
wrap(window, 'requestAnimationFrame', (request, self, [callback]) =>
  request.call(window, causedBy(cause ?? action, callback)));
wrap(MessagePort.prototype, 'postMessage', (post, port, given) => { signsOfWork++; return post.apply(port, given); });
wrap(Worker.prototype, 'postMessage', (post, worker, given) => {
  action.usedWorker = true;
  return post.apply(worker, given);
});

function requestBegins() { openRequests++; requestsMade++; }
function requestEnds() { openRequests--; signsOfWork++; }

function countedWhilePending(call, self, given) {
  const promise = call.apply(self, given);
  requestBegins();
  return promise.finally(requestEnds);
}

wrap(window, 'fetch', countedWhilePending);
for (const name of ['json', 'text', 'arrayBuffer', 'blob']) wrap(Response.prototype, name, countedWhilePending);
wrap(XMLHttpRequest.prototype, 'send', (send, request, given) => {
  send.apply(request, given);
  if (request.readyState === XMLHttpRequest.DONE) return;  // it was synchronous
  requestBegins();
  request.addEventListener('loadend', requestEnds, {once: true});
});
window.navigation?.addEventListener('navigate', event => { action.isLeaving = !event.destination.sameDocument; });

function beginAction() {
  action = {};
}

// Scroll events and observers come with a frame. Another site's iframe gets none while it is out of sight.
function nextFrame() {
  return new Promise(done => {
    native.requestAnimationFrame(() => native.setTimeout(done));
    if (window !== top && !frameElement) native.setTimeout(done, SOON_MS);
  });
}

// `horizon`: the action's own timers are waited for if they are due within so many seconds of it.
async function activity(horizon) {
  const before = signsOfWork;
  await nextFrame();
  action.at ??= performance.now();  // only now has the page seen it, which on a busy machine is much later
  const hasTimers = [...timers.values()].some(({origin, due}) =>
    due - action.at <= (origin === action ? Math.max(horizon * 1000, SOON_MS) : SOON_MS));
  const isTicking = [...timers.values()].some(({origin, due}) =>
    origin === action && due - performance.now() <= SOON_MS);
  const isAnimated = document.getAnimations().some(each =>
    each.playState === 'running' && each.effect?.getComputedTiming().endTime < Infinity);
  const mayGoOn = signsOfWork !== before || isTicking || isAnimated || action.usedWorker || action.isLeaving;
  return {
    size: document.getElementsByTagName('*').length,
    is_waiting: hasTimers || document.readyState === 'loading',
    is_idle: !openRequests && !mayGoOn && document.readyState === 'complete',
  };
}
