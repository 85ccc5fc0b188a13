// The second click of a double click would land on whatever the first one drew in the button's place.
// A number's plus and minus, and a calendar's arrows, are meant to be clicked quickly, so they are left alone.
if (!window.ignoresDoubleClicks) {
  window.ignoresDoubleClicks = true;
  const BUTTONS = '[data-testid^="stBaseButton"], [data-testid="stPopoverButton"], [role="menuitem"]';
  document.addEventListener(
    "click",
    (click) => {
      if (click.detail > 1 && click.target.closest(BUTTONS)) {
        click.preventDefault();
        click.stopImmediatePropagation();
      }
    },
    true,
  );
}

// The Advisor's newest question is brought to the top, so that its answer is in view below it.
if (!window.showsTheNewest) {
  window.showsTheNewest = true;
  let shown = "";
  setInterval(() => {
    const newest = document.querySelector('[class*="st-key-newest-"]');
    const name = newest ? newest.className.match(/st-key-newest-\d+/)[0] : "";
    if (name === shown || !document.querySelector('[data-test-script-state="notRunning"]')) return;
    shown = name;
    newest?.scrollIntoView({ block: "start" });
  }, 150);
}
