// Starts the page, or says that the browser is too old. So this file keeps to what any browser can read.

// These are the newest things that the page uses.
if (window.HTMLDialogElement && window.AbortSignal && AbortSignal.prototype.throwIfAborted) {
  var main = document.createElement("script");
  main.type = "module";
  main.src = "main.js";
  document.head.appendChild(main);
} else {
  document.getElementById("page-error").textContent =
    "This browser is too old for this page. Update it, or use Safari 15.4, Chrome 100, Firefox 98 or a later one.";
}
