// Marks a page that has been waiting for half a second, so that style.css dims it only then.
// Streamlit would start a delayed fade on every element at each click, which slows the answer by a tenth.
if (!window.marksAWait) {
  window.marksAWait = true;
  const app = document.querySelector("[data-test-script-state]");
  let timer;
  new MutationObserver(() => {
    clearTimeout(timer);
    const mark = (isSlow) => document.body.classList.toggle("is-slow", isSlow);
    if (app.dataset.testScriptState === "notRunning") mark(false);
    else timer = setTimeout(mark, 500, true);
  }).observe(app, { attributeFilter: ["data-test-script-state"] });
}
