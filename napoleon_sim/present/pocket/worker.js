// Holds the whole site, and answers from it, so that the page opens with no network.
// A browser keeps this script for as long as it is installed, whereas any site on the host can clear a cache.

const FILES = {{ files | tojson }};

function answer(event) {
  const [address] = event.request.url.split(/[?#]/);
  const name = address.replace(self.registration.scope, "") || "index.html";
  const file = FILES.find((each) => each.name === name);
  if (!file) return;
  const bytes = Uint8Array.from(atob(file.base64), (letter) => letter.charCodeAt(0));
  event.respondWith(new Response(bytes, { headers: { "Content-Type": file.type } }));
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", answer);
