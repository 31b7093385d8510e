package text

import (
	"github.com/google/uuid"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/types"
)

var uuids = []function.Function{
	{
		Name: "gen_random_uuid", Aliases: []string{"uuid", "uuidv4"}, Volatile: true, Usage: "gen_random_uuid()",
		Description: "A random UUID, of version 4.", Example: "substr(gen_random_uuid()::text, 15, 1)", Gives: "4",
		Overloads: generating(uuid.NewRandom),
	},
	{
		Name: "uuid", Dialects: function.InSpark, Volatile: true, Usage: "uuid()", Description: "A random UUID as text.",
		Example: "length(uuid())", Gives: "36", Overloads: macro("CAST(gen_random_uuid() AS text)"),
	},
	{
		Name: "uuidv7", Volatile: true, Usage: "uuidv7()",
		Description: "A UUID of version 7, which starts with the time and so sorts by it.",
		Example:     "substr(uuidv7()::text, 15, 1)", Gives: "7", Overloads: generating(uuid.NewV7),
	},
}

func generating(generate func() (uuid.UUID, error)) []function.Overload {
	return taking(writes(func(w *writer, _ row) {
		id, err := generate()
		w.Fail(err)
		w.Bytes(id[:])
	}), types.UUID, 0)
}
