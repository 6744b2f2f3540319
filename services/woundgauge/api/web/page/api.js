// Calls go one at a time, so that a page with many photos does not fill the server.
let queue = Promise.resolve();

export function call(method, request) {
  const reply = queue.then(() => post(method, request));
  queue = reply.catch(() => {});
  return reply;
}

async function post(method, request) {
  let response, body;
  try {
    // Built from the origin, since fetch refuses an address that holds a password.
    response = await fetch(new URL(`woundgauge.v1.${method}`, location.origin + location.pathname), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
    });
    body = await response.json();
  } catch {
    throw new Error("The server did not answer. Your entries are still here; try again.");
  }
  if (!response.ok) throw Object.assign(new Error(body.message), { field: body.metadata?.field });
  return body;
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file cannot be read."));
    reader.readAsDataURL(file);
  });
}
