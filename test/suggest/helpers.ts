export const textsOf = ({ keywords }) => keywords.map(({ text }) => text);
export const namesOf = ({ senses }) => senses.map(({ concept }) => concept.path.at(-1));
