// The document as HTML, with its shadow roots, and with marks by which snapshot.py finds each element again.
const MARK = 'data-scrapefit';
const VOID = new Set('area base br col embed frame hr img input link meta param source track wbr'.split(' '));
const RAW_TEXT = new Set('script style xmp iframe noembed noframes noscript plaintext'.split(' '));
const ABOUT_THE_DOCUMENT = new Set(['title', 'base', 'meta']);
const ENTITIES = {'&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\u00a0': '&nbsp;'};

const documentId = Math.random().toString(36).slice(2, 10);
const ids = new WeakMap(), shadowRoots = new WeakMap();
let elementsById = new Map(), lastId = 0;

wrap(Element.prototype, 'attachShadow', (attach, host, given) => {
  shadowRoots.set(host, attach.apply(host, given));  // a closed one shows its text like any other
  return shadowRoots.get(host);
});

const shadowOf = element => element.shadowRoot ?? shadowRoots.get(element);
const escaped = (text, special) => text.replace(special, character => ENTITIES[character]);

function idOf(element) {
  if (!ids.has(element)) ids.set(element, `${documentId}.${++lastId}`);
  return ids.get(element);
}

// Its middle and size, as if nothing had been scrolled. One that is hidden or sticks to the screen has none.
function boxOf(element, scrolled) {
  const {x, y, width, height} = element.getBoundingClientRect();
  if (!height || ['sticky', 'fixed'].includes(getComputedStyle(element).position)) return '';
  return [x + width / 2, y + height / 2 + scrolled, width, height].map(number => ` ${Math.round(number)}`).join('');
}

// A link is resolved here if it would mean something else in the saved page: one from a frame, or in another encoding.
function valueOf({name, value}, element, isFrame) {
  const isLink = (name === 'href' || name === 'src') && typeof element[name] === 'string' && !/^\s*(#|$)/.test(value);
  const hasLegacyQuery = isLink && document.characterSet !== 'UTF-8' && /\?.*[^\0-\x7f]/.test(value);
  return (isLink && isFrame) || hasLegacyQuery ? element[name] : value;
}

function markup({isFrame, withBoxes}) {
  const parts = [];
  elementsById = new Map();

  function addChildren(parent, scrolled) {
    for (const node of parent.childNodes) {
      if (node.nodeType === Node.ELEMENT_NODE) addElement(node, scrolled);
      else if (node.nodeType === Node.COMMENT_NODE) parts.push(`<!--${node.data}-->`);
      else if (node.nodeType === Node.DOCUMENT_TYPE_NODE) parts.push(new XMLSerializer().serializeToString(node));
      else if (RAW_TEXT.has(parent.localName)) parts.push(node.data);
      else parts.push(escaped(node.data, /[&<>\u00a0]/g));
    }
  }

  function addElement(element, scrolled) {
    // A parser drops all that stands in a frameset but its frames, and so would drop their content.
    const tag = element.localName === 'frameset' ? 'div' : element.localName;
    if (isFrame && ABOUT_THE_DOCUMENT.has(tag)) return;
    const id = idOf(element), shadow = shadowOf(element);
    elementsById.set(id, element);
    parts.push(`<${tag} ${MARK}="${id}${withBoxes ? boxOf(element, scrolled) : ''}"`);
    for (const attribute of element.attributes) {
      parts.push(` ${attribute.name}="${escaped(valueOf(attribute, element, isFrame), /[&<>"\u00a0]/g)}"`);
    }
    parts.push('>');
    if (!VOID.has(tag)) {
      const inside = withBoxes ? scrolled + element.scrollTop : 0;
      if (shadow) {
        parts.push('<template shadowrootmode="open">');
        addChildren(shadow, inside);
        parts.push('</template>');
      }
      addChildren(element instanceof HTMLTemplateElement ? element.content : element, inside);
      parts.push(`</${tag}>`);
    }
    parts.push(`<!--${MARK} ${id}-->`);
  }

  addChildren(document, 0);
  return {id: documentId, html: parts.join('').toWellFormed(), encoding: document.characterSet};
}
