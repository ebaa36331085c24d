import {
  Camera,
  Clapperboard,
  Download,
  File,
  FilePlus2,
  Folder,
  Globe,
  History,
  Images,
  Link2,
  RotateCcw,
  Save,
} from 'lucide-react';
import { madeLinks } from '../storage/made-links.ts';
import { newScene } from '../workbench/documents/new-scene.ts';
import { withScene, type Command } from './command.ts';
import { chooseFiles } from './files/file-input.tsx';
import { downloadProject } from './files/save-scene.ts';
import { showDialog } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { reveal } from './widgets/reveal.ts';

/** The ways into and out of a scene. */
export const FILE_COMMANDS = {
  open: {
    label: 'Open files…',
    icon: File,
    keywords: 'import load',
    shortcuts: ['Mod+O'],
    run: () => chooseFiles('files'),
  },
  openFolder: {
    label: 'Open a folder…',
    icon: Folder,
    keywords: 'import load',
    shortcuts: [],
    run: () => chooseFiles('folder'),
  },
  openAddress: {
    label: 'Open an address…',
    icon: Globe,
    keywords: 'url link web import load',
    shortcuts: [],
    run: () => showDialog('address'),
  },
  openCapture: {
    label: 'Make splats from photos or a video…',
    icon: Images,
    keywords: 'train fit capture poses',
    shortcuts: [],
    run: () => chooseFiles('files'),
  },
  recentScenes: { label: 'Recent scenes…', icon: History, shortcuts: [], run: () => showDialog('scenes') },
  earlierStates: {
    label: 'Earlier states…',
    icon: RotateCcw,
    keywords: 'restore recover autosave',
    shortcuts: [],
    run: () => showDialog('states'),
  },
  newScene: withScene({
    label: 'Start an empty scene',
    icon: FilePlus2,
    keywords: 'new',
    run: () => workbench.jobs.alertOnFailure(newScene(workbench)),
  }),
  saveProject: withScene({ label: 'Save a project file', icon: Save, keywords: 'download', run: downloadProject }),
  export: withScene({
    label: 'Export…',
    icon: Download,
    keywords: 'download save convert compress stl 3mf glb gltf obj ply sog spz',
    run: () => reveal('Export'),
  }),
  share: {
    ...withScene({
      label: 'Share…',
      icon: Link2,
      keywords: 'create withdraw link publish embed tour preview static site',
      run: () => reveal('Share this scene'),
    }),
    // Links can be withdrawn after their scene is gone.
    enabled: () => workbench.scene.nodes.length > 0 || madeLinks().length > 0,
  },
  savePicture: withScene({
    label: 'Save a picture…',
    icon: Camera,
    keywords: 'render still screenshot image download png',
    run: () => reveal('Save a picture'),
  }),
  makeVideo: withScene({
    label: 'Make a video…',
    icon: Clapperboard,
    keywords: 'record turntable movie mp4',
    run: () => reveal('Make a video'),
  }),
} satisfies Record<string, Command>;
