// Requests, links, and what the page knows of the project.

export const state = { project: null, progress: null };

function queryString(parameters) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) =>
    [value].flat().map((each) => [key, each]),
  );
  const text = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
  return text && `?${text}`;
}

export const link = (view, parameters = {}) => `#/${view}${queryString(parameters)}`;

async function request(path, options) {
  let response;
  try {
    // Not a bare relative address: that would take over a password in the page's own, which fetch refuses.
    response = await fetch(new URL(`api/${path}`, location.origin + location.pathname), options);
  } catch {
    throw new Error("the server does not answer; check that kbclassify serve is still running");
  }
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail);
  return body;
}

export const get = (path, parameters = {}) => request(path + queryString(parameters));

export const post = (path, body = {}) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export function setProgress(progress) {
  state.progress = progress;
  dispatchEvent(new Event("progress"));
  return progress;
}

/** A function that passes on only the latest of its promises, so that a slow answer never replaces a newer. */
export function latestOnly() {
  let latest;
  return (promise) => {
    latest = promise;
    return promise.then((value) => (latest === promise ? value : new Promise(() => {})));
  };
}
