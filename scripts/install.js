// npm's install step: keeps the prebuild if one loads here, and compiles the addon otherwise.
import { compilerAdvice, configureNodeGyp, requireSupportedPlatform, run } from './toolchain.js';

requireSupportedPlatform();
configureNodeGyp();
run('node-gyp-build', [], `No prebuild runs on this machine. ${compilerAdvice}`);
