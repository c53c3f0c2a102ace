// Applies the remembered theme. This is no module, since it must run before the page is first painted.

try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {
  // A browser that forbids storage follows the system.
}
