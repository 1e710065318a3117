import { render } from "preact";
import { App } from "./components/App";
import { followChanges } from "./state/answers";
import { start } from "./state/opening";
import "./style.css";

render(<App />, document.getElementById("app") as HTMLElement);
start().then(followChanges);
