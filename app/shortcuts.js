// A key or a click acts on what is on screen, or not at all.
// Streamlit sends a field's value only when the field is left, and fires a shortcut even if its button is hidden.
if (!window.actsOnWhatIsShown) {
  window.actsOnWhatIsShown = true;
  const OVERLAYS = '[role="dialog"], [role="listbox"], [role="menu"], [data-testid="stPopoverBody"]';
  const FIELDS = 'input, textarea, [contenteditable="true"]';
  const CHART_OF_BEFORE = '[data-stale="true"] .price-chart';
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const isShown = (element) => element.checkVisibility?.() ?? element.offsetParent !== null;

  const buttonsFor = (key) => {
    if (key.ctrlKey || key.metaKey || key.shiftKey) return [];
    // On a Mac, or with an Indian layout, the key's own character is not the Latin letter.
    const letter = /^[a-z]$/i.test(key.key) ? key.key.toUpperCase() : key.code?.replace("Key", "");
    const pressed = key.altKey ? `Alt+${letter}` : letter;
    const labels = all("button kbd").filter((kbd) => kbd.textContent.replace("⌥", "Alt").replace(/\s/g, "") === pressed);
    // On old prices Take opens a warning first, and a popover cannot be given a shortcut.
    const warnings = pressed === "Alt+T" ? all('[class*="st-key-stale-"] [data-testid="stPopoverButton"]') : [];
    return [...labels.map((kbd) => kbd.closest("button")), ...warnings];
  };

  // Leaving a field may change it: an emptied number goes back to its first value, and 7.5 shares become 7.
  const stillReads = (field, typed) =>
    field.type === "number" ? Object.is(parseFloat(field.value), parseFloat(typed)) : field.value === typed;

  window.addEventListener(
    "keydown",
    (key) => {
      const buttons = buttonsFor(key);
      const field = key.target.closest?.(FIELDS);
      if (!buttons.length || (field && !key.altKey)) return;
      key.stopImmediatePropagation();
      // The warning about old prices holds nothing typed, so a step to another share leaves it behind.
      const isInTheWay = (overlay) => key.altKey || !overlay.querySelector('[class*="st-key-take-"]');
      const overlays = all(OVERLAYS).filter(isShown).filter(isInTheWay);
      const button = buttons.find((each) => isShown(each) && overlays.every((overlay) => overlay.contains(each)));
      if (overlays.length && !button) return;
      key.preventDefault();
      if (!button || (key.repeat && key.altKey)) return;
      // Watch is drawn for the next share before its chart is.
      if (button.closest(".st-key-stepping") && key.altKey && document.querySelector(CHART_OF_BEFORE)) return;
      const typed = field?.value;
      field?.blur();
      setTimeout(() => (!field || stillReads(field, typed) ? button.click() : field.focus()));
    },
    true,
  );

  // A number out of its range stays on screen and is never sent, so a button would act on the one before it.
  document.addEventListener(
    "click",
    (click) => {
      const button = click.target.closest('[data-testid="stButton"] button, [data-testid="stFormSubmitButton"] button');
      if (!button) return;
      const numbers = all('[data-testid="stNumberInputField"]', button.closest('[role="dialog"]') ?? document);
      const refused = numbers.find((each) => each.getAttribute("aria-describedby") && isShown(each));
      if (!refused) return;
      click.preventDefault();
      click.stopImmediatePropagation();
      refused.focus();
    },
    true,
  );
}
