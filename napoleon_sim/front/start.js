// Starts the page, or says that the browser is too old. So this file keeps to what any browser can read.

// These are the newest things that the page uses.
if ("HTMLDialogElement" in window && "AbortSignal" in window && "throwIfAborted" in AbortSignal.prototype) {
  var main = document.createElement("script");
  main.type = "module";
  main.src = "main.js";
  document.head.appendChild(main);
} else {
  var place = document.getElementById("page-error");
  if (place)
    place.textContent =
      "This browser is too old for this page. Update it, or use Safari 15.4, Chrome 100, Firefox 98 or a later one.";
}
