"""Scripts that look a page over in a browser."""

#: Chart texts that leave the page or run into one another, and charts without any text.
LAYOUT_FAULTS = """() => {
  const faults = [];
  for (const figure of document.querySelectorAll('figure')) {
    const name = figure.querySelector('figcaption').textContent.slice(0, 60);
    const frame = figure.querySelector('svg').getBoundingClientRect();
    const texts = [...figure.querySelectorAll('svg text')].filter(text => text.textContent.trim());
    if (texts.length < 3) faults.push(`unlabelled: ${name}`);
    const boxes = texts.map(text => [text, text.getBoundingClientRect()]);
    boxes.forEach(([text, a], index) => {
      if (a.left < frame.left - 2 || a.right > frame.right + 2 || a.top < frame.top - 2 || a.bottom > frame.bottom + 2)
        faults.push(`clipped: ${text.textContent} in ${name}`);
      for (const [other, b] of boxes.slice(index + 1)) {
        const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const high = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        const slanted = /rotate\\(-?[1-8]\\d?[ .)]/.test(text.getAttribute('transform'));
        if (wide > 2 && high > 4 && !slanted) faults.push(`overlap: ${text.textContent} / ${other.textContent} in ${name}`);
      }
    });
  }
  if (document.documentElement.scrollWidth > window.innerWidth) faults.push('the page scrolls sideways');
  return faults;
}"""
#: In pixels, as the page is shown.
SMALLEST_LABEL = """() => Math.min(...[...document.querySelectorAll('svg text')]
  .filter(text => text.getBoundingClientRect().width)
  .map(text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""
