/** The words of a creative's frame: buttons, placeholders, players' names and browsers' fallback messages. */
const FRAME_WORDS = new Set(
  `ad ads adchoices choices advert advertisement sponsored promoted banner image img logo pixel creative content close skip
  3rd third party click tap here learn read see find out more shop buy now view visit site website us go to for
  untitled document default test sample page title html in stream instream inline linear pre roll preroll video vast vpaid
  wrapper tag player please enable javascript your this browser does not support supports the iframe iframes frames html5
  element loading`.split(/\s+/),
);
/** A number, a size such as 300x250, or encoded data. */
const NO_WORD = /^(?:\d+(?:x\d+|s)?|.{80,})$/;

/** Such a text says nothing of what the creative shows, and must not make it pass for one that has been read. */
export function isBoilerplate(text: string): boolean {
  const words = text.toLowerCase().split(/[\s.,:;!?_()|-]+/, 32);
  return (
    words.length < 32 &&
    words.every((word) => word === "" || FRAME_WORDS.has(word) || (word < "\x80" && NO_WORD.test(word)))
  );
}
