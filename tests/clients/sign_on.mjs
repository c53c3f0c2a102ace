// An OpenID Connect provider on the port in the first argument, and a user who logs in through the proxy at the second.
// It prints a line of JSON for each `USER PATH [HEADER VALUE]` that it reads, with the status and the body of that page.

import { request } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";

const { default: Provider } = await import(createRequire(new URL("../../.ci/", import.meta.url)).resolve("oidc-provider"));
const [port, proxy] = process.argv.slice(2);
const groups = { ana: ["ops", "staff"], bo: ["ops"], cy: ["mine,staff"] };

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "symtrail", client_secret: "test", redirect_uris: [`${proxy}/oidc/callback`] }],
  claims: { openid: ["sub"], email: ["email"], groups: ["groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, groups: groups[sub] }) }),
});
await new Promise((resolve) => provider.listen(Number(port), "127.0.0.1", resolve));

// `fetch` marks its requests as a script's, which the proxy refuses without offering a login.
function send(url, headers, form) {
  const type = { "content-type": "application/x-www-form-urlencoded" };
  const options = form ? { method: "POST", headers: { ...headers, ...type } } : { headers };
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(form?.toString()));
}

async function visit(user, path, headers) {
  const cookies = new Map();
  let [url, body] = [proxy + path, undefined];
  for (;;) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const reply = await send(url, { accept: "text/html", cookie, ...headers }, body);
    reply.headers["set-cookie"]?.forEach((line) => cookies.set(...line.split(";")[0].split(/=(.*)/s, 2)));
    const [text, next] = [await readText(reply), reply.headers.location];
    const prompt = /name="prompt" value="(\w+)"/.exec(text)?.[1];
    if (!next && !prompt) return { status: reply.statusCode, body: text };
    [url, body] = next ? [new URL(next, url), undefined] : [url, new URLSearchParams({ prompt, login: user, password: "any" })];
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [user, path, name, ...value] = line.split(" ");
  console.log(JSON.stringify(await visit(user, path, name ? { [name]: value.join(" ") } : {})));
}
process.exit();
