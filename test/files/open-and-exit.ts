// A program that reads one page from a URL, and never closes the file.

import {openClusters} from 'lumanari/clusters';

const file = await openClusters(process.argv[2]);
console.log((await file.meshes[0].readPage(1)).words.length);
