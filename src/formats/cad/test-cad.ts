/** For tests: small STEP and IGES files. */

export interface StepOptions {
  readonly name?: string;
  /** A prefix of the metre. */
  readonly prefix?: 'MILLI' | 'CENTI';
  /** Where copies of the ball lie along x, in an assembly. */
  readonly places?: readonly number[];
  /** The names of further assemblies around that one, from the innermost. */
  readonly within?: readonly string[];
  readonly note?: string;
}

/** Entities 1 to 14 are its own: the contexts, the units, the origin and the axes. */
export const stepFile = (entities: string, { prefix = 'MILLI', note = '' }: StepOptions = {}): string => `ISO-10303-21;
HEADER;
FILE_DESCRIPTION(('${note}'),'2;1');
FILE_NAME('${note}','2020-01-01T00:00:00',('${note}'),('${note}'),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;
/* ${note} */
#1=APPLICATION_CONTEXT('design');
#2=PRODUCT_CONTEXT('',#1,'mechanical');
#3=PRODUCT_DEFINITION_CONTEXT('part definition',#1,'design');
#4=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.${prefix}.,.METRE.));
#5=(NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.));
#6=(NAMED_UNIT(*) SI_UNIT($,.STERADIAN.) SOLID_ANGLE_UNIT());
#7=PERSON('${note}','${note}',$,$,$,$);
#8=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#4,#5,#6)) REPRESENTATION_CONTEXT('',''));
#10=CARTESIAN_POINT('',(0.,0.,0.));
#11=DIRECTION('',(0.,0.,1.));
#12=DIRECTION('',(1.,0.,0.));
#13=AXIS2_PLACEMENT_3D('',#10,#11,#12);
#14=DIRECTION('',(0.,1.,0.));
${entities}
ENDSEC;
END-ISO-10303-21;
`;

export const product = (id: number, name: string, shape: string): string => `
#${id}=PRODUCT('${name}','${name}','',(#2));
#${id + 1}=PRODUCT_DEFINITION_FORMATION('','',#${id});
#${id + 2}=PRODUCT_DEFINITION('design','',#${id + 1},#3);
#${id + 3}=PRODUCT_DEFINITION_SHAPE('','',#${id + 2});
#${id + 4}=${shape};
#${id + 5}=SHAPE_DEFINITION_REPRESENTATION(#${id + 3},#${id + 4});`;

/** Places one product in another, by default the ball in the row, turned so that its axis lies along y. */
export const use = (id: number, at: readonly number[], whole = 50, part = 40, axis = 14): string => `
#${id}=CARTESIAN_POINT('',(${at.map((value) => `${value}.`).join()}));
#${id + 1}=AXIS2_PLACEMENT_3D('',#${id},#${axis},#12);
#${id + 2}=NEXT_ASSEMBLY_USAGE_OCCURRENCE('${id}','','',#${whole + 2},#${part + 2},$);
#${id + 3}=PRODUCT_DEFINITION_SHAPE('','',#${id + 2});
#${id + 4}=ITEM_DEFINED_TRANSFORMATION('','',#13,#${id + 1});
#${id + 5}=(REPRESENTATION_RELATIONSHIP('','',#${part + 4},#${whole + 4}) REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#${id + 4}) SHAPE_REPRESENTATION_RELATIONSHIP());
#${id + 6}=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#${id + 5},#${id + 3});`;

/** An orange ball of radius 5 around the origin. */
export function stepBall({
  name = 'ball',
  prefix = 'MILLI',
  places,
  within = [],
  note = '',
}: StepOptions = {}): string {
  const assembly = places
    ? product(50, 'row', "SHAPE_REPRESENTATION('',(#13),#8)") +
      places.map((x, i) => use(100 + 10 * i, [x, 0, 0])).join('')
    : '';
  const outer = within.map(
    (each, i) =>
      product(500 + 20 * i, each, "SHAPE_REPRESENTATION('',(#13),#8)") +
      use(510 + 20 * i, [0, 0, 0], 500 + 20 * i, i === 0 ? 50 : 480 + 20 * i),
  );
  const entities = `#15=SPHERICAL_SURFACE('',#13,5.);
#16=CARTESIAN_POINT('',(0.,0.,-5.));
#17=VERTEX_POINT('',#16);
#18=VERTEX_LOOP('',#17);
#19=FACE_BOUND('',#18,.T.);
#20=ADVANCED_FACE('',(#19),#15,.T.);
#21=CLOSED_SHELL('',(#20));
#22=MANIFOLD_SOLID_BREP('',#21);
#30=COLOUR_RGB('',1.,0.5,0.);
#31=FILL_AREA_STYLE_COLOUR('',#30);
#32=FILL_AREA_STYLE('',(#31));
#33=SURFACE_STYLE_FILL_AREA(#32);
#34=SURFACE_SIDE_STYLE('',(#33));
#35=SURFACE_STYLE_USAGE(.BOTH.,#34);
#36=PRESENTATION_STYLE_ASSIGNMENT((#35));
#37=STYLED_ITEM('',(#36),#22);
#38=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#37),#8);${product(40, name, "ADVANCED_BREP_SHAPE_REPRESENTATION('',(#13,#22),#8)")}${assembly}${outer.join('')}`;
  return stepFile(entities, { prefix, note });
}

export interface IgesEntity {
  /** Its type and parameters, as lines without the last delimiter. Entities are numbered 1, 3, 5 and so on. */
  readonly rows: readonly string[];
  readonly form?: number;
  readonly label?: string;
  readonly isDependent?: boolean;
  readonly matrix?: number;
  readonly color?: number;
}

/** A red sheet of 2 x 1 inches at this height, as a B-spline surface. */
export const sheetAt = (z: number): IgesEntity => ({
  label: 'sheet',
  color: 2,
  rows: [
    '128,1,1,1,1,0,0,1,0,0,0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.',
    `0.,0.,${z}.,2.,0.,${z}.,0.,1.,${z}.,2.,1.,${z}.`,
    '0.,1.,0.,1.',
  ],
});

export function igesFile(entities: readonly IgesEntity[], note = 'none'): string {
  const text = `${note.length}H${note}`;
  const lines = (letter: string, rows: string[]): string[] =>
    rows.map((row, i) => row.padEnd(72) + letter + String(i + 1).padStart(7));
  const fields = (...values: (string | number)[]): string => values.map((value) => String(value).padStart(8)).join('');
  const [directory, parameters] = [[] as string[], [] as string[]];
  for (const { rows, form = 0, label = '', isDependent, matrix = 0, color = 0 } of entities) {
    const [type, number] = [parseInt(rows[0]), directory.length + 1];
    directory.push(
      fields(type, parameters.length + 1, 0, 0, 0, 0, matrix, 0, isDependent ? '00010000' : '00000000'),
      fields(type, 0, color, rows.length, form, '', '', label, 0),
    );
    parameters.push(...rows.map((row, i) => (row + (i < rows.length - 1 ? ',' : ';')).padEnd(64) + fields(number)));
  }
  const count = (letter: string, { length }: string[]): string => letter + String(length).padStart(7);
  return [
    ...lines('S', [note]),
    ...lines('G', [
      `1H,,1H;,${text},${text},1Ha,1Ha,32,38,6,308,15,1Ha,1.,1,4HINCH,`,
      `1,0.1,15H20200101.000000,0.0001,2.,${text},${text},11,0;`,
    ]),
    ...lines('D', directory),
    ...lines('P', parameters),
    ...lines('T', [`S      1G      2${count('D', directory)}${count('P', parameters)}`]),
    '',
  ].join('\n');
}

export const igesSheet = (note?: string): string => igesFile([sheetAt(0)], note);
