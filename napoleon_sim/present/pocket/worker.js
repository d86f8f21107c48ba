// Keeps a copy of the site, and answers from it, so that the page opens with no network.

// Other pocket pages may share this host, so each one's copies are named for its folder.
const PREFIX = `nap ${self.registration.scope} `;
const COPY = PREFIX + {{ version | tojson }};
const FILES = ["./", ...{{ files | tojson }}];

async function keepCopy() {
  const copy = await caches.open(COPY);
  await copy.addAll(FILES.map((file) => new Request(file, { cache: "reload" })));
  await self.skipWaiting();
}

async function dropOlderCopies() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== COPY);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request) {
  const kept = await caches.match(request, { cacheName: COPY, ignoreSearch: true });
  if (!kept) return fetch(request);
  // Some hosts redirect index.html to its folder, and a browser won't show a copy that says so.
  return kept.redirected ? new Response(kept.body, kept) : kept;
}

self.addEventListener("install", (event) => event.waitUntil(keepCopy()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderCopies()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
