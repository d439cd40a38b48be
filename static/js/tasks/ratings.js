export { mount } from "../work/voting.js";
