// Once for each tab. It is kept under a name of its own, since Streamlit's charts bring another copy.
export function loadPlotly(address) {
  return (window.plotlyIsLoaded ??= new Promise((loaded, failed) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => loaded((window.priceChartPlotly = window.Plotly));
    script.onerror = () => {
      window.plotlyIsLoaded = null;
      failed(new Error("The chart could not be loaded. Reload the page."));
    };
    document.head.append(script);
  }));
}
