// Fails if the buyer's or the customer's page uses anything that Chrome 80 lacks, by MDN's compatibility data.
// The type checker says which interface each member belongs to. Run it through `make lint-pages`.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../.tools/", import.meta.url));
const [ts, acorn, postcss, mdn] = ["typescript", "acorn", "postcss", "@mdn/browser-compat-data"].map((name) => require(name));

const OLDEST = 80;
const SYNTAX = 2021; // it has all of that edition's but logical assignment
const PAGES = ["checkout.js", "bill.js", "app.js"];
const STYLESHEET = "lunas.css";
/** A page is whole without these. */
const HARMLESS = ["accent-color", "color-scheme", ":focus-visible", ":file-selector-button"];

const assets = "shared/web/assets/";
const faults = new Set();

function check(where, name, feature) {
  const support = feature?.__compat?.support.chrome;
  if (!support || HARMLESS.includes(name)) return;
  const whole = [support].flat().filter((one) => one.version_added && !one.flags && !one.prefix && !one.alternative_name);
  const since = Math.min(...whole.map((one) => parseFloat(one.version_added.replace("≤", "")) || Infinity));
  if (since > OLDEST) faults.add(`${where}: ${name} needs Chrome ${since}`);
}

function checkScripts() {
  const { options } = ts.parseJsonConfigFileContent(JSON.parse(readFileSync("tsconfig.json", "utf8")), ts.sys, ".");
  const program = ts.createProgram(PAGES.map((page) => assets + page), options);
  const checker = program.getTypeChecker();

  /** TypeScript declares many members on a mixin, where MDN lists them under each interface that has it. */
  const interfacesOf = (type) => [type.symbol?.name, ...((type.target ?? type).getBaseTypes() ?? []).flatMap(interfacesOf)];
  const isBuiltIn = (node) => checker.getSymbolAtLocation(node)?.declarations?.some((one) => program.isSourceFileDefaultLibrary(one.getSourceFile()));

  function visit(node, file) {
    const where = () => `${file.fileName}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
    if (ts.isPropertyAccessExpression(node) && isBuiltIn(node.name)) {
      const member = node.name.text;
      const type = checker.getApparentType(checker.getTypeAtLocation(node.expression).getNonNullableType());
      const owners = [node.expression.getText(), ...(type.types ?? [type]).flatMap(interfacesOf)].map((name) => name?.replace(/^Readonly(?=Array)/, ""));
      for (const owner of owners) check(where(), `${owner}.${member}`, mdn.api[owner]?.[member] ?? mdn.api[owner]?.[`${member}_static`] ?? mdn.javascript.builtins[owner]?.[member]);
    } else if (ts.isIdentifier(node) && node.parent.name !== node && isBuiltIn(node)) {
      check(where(), node.text, mdn.api[node.text] ?? mdn.api.Window[node.text] ?? mdn.javascript.builtins[node.text]);
    } else if (ts.isCallExpression(node) && /addEventListener$/.test(node.expression.getText()) && /\bsignal\b/.test(node.arguments[2]?.getText() ?? "")) {
      check(where(), "a listener's signal", mdn.api.EventTarget.addEventListener.options_parameter.options_signal_parameter);
    } else if (ts.isBinaryExpression(node) && ["??=", "||=", "&&="].includes(node.operatorToken.getText())) {
      check(where(), node.operatorToken.getText(), mdn.javascript.operators.logical_or_assignment);
    }
    ts.forEachChild(node, (child) => visit(child, file));
  }

  const reached = new Set(PAGES);
  for (const name of reached) {
    const file = program.getSourceFile(assets + name);
    for (const statement of file.statements.filter(ts.isImportDeclaration)) reached.add(statement.moduleSpecifier.text.slice("./".length));
    visit(file, file);
    try {
      acorn.parse(file.text, { ecmaVersion: SYNTAX, sourceType: "module" });
    } catch (failure) {
      faults.add(`${file.fileName}: ${failure.message}, which is newer than ES${SYNTAX}`);
    }
  }
}

function checkStyles() {
  postcss.parse(readFileSync(assets + STYLESHEET, "utf8")).walk((node) => {
    const where = `${assets}${STYLESHEET}:${node.source.start.line}`;
    if (node.type === "atrule") check(where, `@${node.name}`, mdn.css["at-rules"][node.name]);
    for (const [, name] of node.selector?.matchAll(/:([a-z-]+)/g) ?? []) check(where, `:${name}`, mdn.css.selectors[name]);
    if (/:not\([^)]*,/.test(node.selector ?? "")) check(where, "a list in :not()", mdn.css.selectors.not.selector_list);
    if (node.type !== "decl" || HARMLESS.includes(node.prop)) return;
    check(where, node.prop, mdn.css.properties[node.prop]);
    for (const [word] of node.value.matchAll(/[a-z][a-z-]*/g)) check(where, `${node.prop}: ${word}`, mdn.css.properties[node.prop]?.[word] ?? mdn.css.types.color[word]);
    for (const [, name] of node.value.matchAll(/([a-z-]+)\(/g)) check(where, `${name}()`, mdn.css.types[name]);
  });
}

checkScripts();
checkStyles();
for (const fault of faults) console.error(fault);
process.exitCode = faults.size > 0 ? 1 : 0;
