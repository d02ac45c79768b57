// Catches dropped files, which a browser would otherwise open in place of the page. It is no module, so
// that it runs before anything is shown. Each drop is passed on as a `filesdropped` event.

{
  /** @type {import('./files.js').Item[] | undefined} */
  let detail;
  const passOn = () => detail && dispatchEvent(new CustomEvent('filesdropped', { detail }));
  // The modules are listening by then.
  addEventListener('DOMContentLoaded', passOn);

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.remove('dropping');
    // The items can be read only during the event.
    detail = [...event.dataTransfer.items].map((it) => ({ entry: it.webkitGetAsEntry(), file: it.getAsFile() }));
    passOn();
  });
}
