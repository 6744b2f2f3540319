// Calls to the workbench's server.

export const session = await (await fetch("api/session")).json();

// The address names the workspace, so that an old tab cannot write to another annotator's labels.
export async function call(photo, action, body) {
  const address = `api/${session.workspace}/${action}?photo=${encodeURIComponent(photo)}`;
  const posted = body && { method: "POST", body: JSON.stringify(body) };
  const reply = await fetch(address, posted).catch(() => {
    throw new Error("The workbench is not running.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}
