// Applies the reader's choice of panes and wrapping. It is no module, so that it runs before anything is painted.

document.documentElement.dataset.layout = localStorage.getItem("symtrail.layout") ?? "";
