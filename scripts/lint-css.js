// Checks style sheets with css-tree: syntax, properties and their values, and variables.
"use strict";

const { parse, walk, lexer, generate } = require("css-tree");
const { readFileSync } = require("fs");

function check(file) {
  const text = readFileSync(file, "utf8");
  const complain = (line, message) => {
    console.error(`${file}:${line}: ${message}`);
    process.exitCode = 1;
  };
  const onParseError = (error) => complain(error.line, error.message);
  walk(parse(text, { positions: true, onParseError }), (node) => {
    if (node.type !== "Declaration" || node.property.startsWith("--")) {
      return;
    }
    // A variable is checked by putting its first definition in its place.
    const value = generate(node.value).replace(/var\((--[\w-]+)\)/g, (use, name) =>
      ` ${(text.match(new RegExp(`${name}:([^;]+);`)) || [use, name])[1]} `);
    // css-tree knows calc, but not its kin.
    const plain = value.replace(/\b(min|max|clamp)\(/g, "calc(");
    const { error } = lexer.matchProperty(node.property, plain);
    if (error) {
      complain(node.loc.start.line, `${node.property}: ${error.rawMessage || error.message}`);
    }
  });
}

process.argv.slice(2).forEach(check);
