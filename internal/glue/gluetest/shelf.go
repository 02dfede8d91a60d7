package gluetest

import "maps"

// A node is a catalog, or an object in it. Its fields never change, so answers and checkpoints can share them.
// An update makes a new node with the same shelves.
type node struct {
	name    string
	fields  Object
	shelves map[kind]*shelf
}

// A kind is a sort of object, as Glue's messages call it.
type kind string

const (
	databases  kind = "Database"
	tables     kind = "Table"
	functions  kind = "Function"
	partitions kind = "Partition"
	versions   kind = "Version"
	indexes    kind = "Partition index"
	statistics kind = "Column statistics"
	tags       kind = "Tag"
	// deletedTables keep their partitions for Modes.LeavesPartitions.
	deletedTables kind = "Deleted table"
)

const mostTags = 50

// quotas are AWS's default limits on the objects of a kind within their parent.
var quotas = map[kind]int{
	databases: 10_000, tables: 200_000, functions: 100, partitions: 10_000_000, versions: 100_000, indexes: 3, tags: mostTags,
}

// A shelf holds the objects of one kind within their parent, by name. They go when the parent goes.
type shelf struct {
	kind  kind
	nodes map[string]*node
	stale map[string]*staleNode
	// order has the names in nodes and in stale as a listing gives them, or is nil until a listing needs it.
	order []position
}

// A staleNode is what some more reads will show under a name. Its node is nil if there was none.
type staleNode struct {
	node  *node
	reads int
}

func newNode(name string, fields Object) *node { return &node{name, fields, map[kind]*shelf{}} }

func (n *node) shelf(of kind) *shelf {
	if n.shelves[of] == nil {
		n.shelves[of] = &shelf{kind: of, nodes: map[string]*node{}, stale: map[string]*staleNode{}}
	}
	return n.shelves[of]
}

// copyNodes copies whole trees, but for what is stale in them.
func copyNodes[K comparable](nodes map[K]*node) map[K]*node {
	copied := maps.Clone(nodes)
	for key, original := range nodes {
		copied[key] = newNode(original.name, original.fields)
		for of, held := range original.shelves {
			copied[key].shelf(of).nodes = copyNodes(held.nodes)
		}
	}
	return copied
}

// see returns what a read shows under a name, or nil.
func (c *call) see(in *shelf, name string) *node {
	if former := in.stale[name]; former != nil && c.modes.StaleReads > 0 {
		if former.reads--; former.reads == 0 {
			delete(in.stale, name)
		}
		return former.node
	}
	return in.nodes[name]
}

// set puts a node under a name or, for nil, removes it.
func (c *call) set(in *shelf, name string, now *node) {
	was := in.nodes[name]
	delete(in.stale, name)
	if reads := c.server.modes.StaleReads; reads > 0 {
		in.stale[name] = &staleNode{was, reads}
	}
	if was == nil || now == nil {
		in.order = nil
	}
	if now == nil {
		delete(in.nodes, name)
	} else {
		in.nodes[name] = now
	}
}

// add never overwrites.
func (c *call) add(in *shelf, fresh *node) error {
	if in.nodes[fresh.name] != nil {
		return refuse(Exists, "%s already exists.", in.kind)
	}
	if most, limited := quotas[in.kind]; limited && len(in.nodes) >= most {
		return overQuota(in.kind)
	}
	c.set(in, fresh.name, fresh)
	return nil
}

func overQuota(of kind) error {
	return refuse(OverQuota, "%s limit exceeded. Maximum: %d", of, quotas[of])
}

// A shelved is an object with the shelf that it is on.
type shelved struct {
	*node
	on *shelf
}

// find returns an object as it is.
func find(in *shelf, name string) (shelved, error) { return found(in, name, in.nodes[name]) }

// read returns an object as a read shows it.
func (c *call) read(in *shelf, name string) (shelved, error) { return found(in, name, c.see(in, name)) }

func found(in *shelf, name string, n *node) (shelved, error) {
	if n == nil {
		return shelved{}, refuse(NotFound, "%s %s not found.", in.kind, name)
	}
	return shelved{n, in}, nil
}

func (c *call) replace(was shelved, fields Object) {
	c.set(was.on, was.name, &node{was.name, fields, was.shelves})
}

func (c *call) remove(in *shelf, name string) error {
	_, err := find(in, name)
	if err == nil {
		c.set(in, name, nil)
	}
	return err
}
