package brine_test

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"brine"
)

// eachCase pairs the values of a family with what Python says about them: as read, and after Go has written them.
func eachCase[V, F any](families brine.Value, family string, test func(value V, facts F)) {
	for _, each := range must(families.Get(family).Items()) {
		value, facts := must(brine.As[V](each.Get(0))), must(brine.As[F](each.Get(1)))
		test(value, facts)
		test(must(decode[V](string(must(brine.Marshal(value))))), facts)
	}
}

func TestStandardTypes(t *testing.T) {
	eachProtocol(t, "python_types/py27-p%d.pkl", 2, testStandardTypes)
	eachProtocol(t, "python_types/py313-p%d.pkl", 5, testStandardTypes)
	testStandardTypes(t, "python_types/py315-p5.pkl")
}

func testStandardTypes(t *testing.T, name string) {
	all := root(t, name, nil)
	eachCase(all, "date", func(date brine.Date, facts []any) {
		equal(t, fmt.Sprintf("%04d-%02d-%02d", date.Year, date.Month, date.Day), facts[0].(string))
	})
	eachCase(all, "time", func(clock brine.Time, facts []any) {
		micros := ((clock.Hour*60+clock.Minute)*60+clock.Second)*1e6 + clock.Microsecond
		equal(t, []any{int64(micros), clock.Fold}, facts[1:])
	})
	eachCase(all, "timedelta", func(delta brine.TimeDelta, facts [4]float64) {
		equal(t, []float64{float64(delta.Days), float64(delta.Seconds), float64(delta.Microseconds)}, facts[:3])
	})
	eachCase(all, "timedelta", func(delta any, facts [4]float64) {
		duration, fits := delta.(time.Duration)
		equal(t, fits, math.Abs(facts[3]) < 9e9)
		equal(t, !fits || math.Abs(duration.Seconds()-facts[3]) < 1e-9, true)
	})
	eachCase(all, "decimal", func(number brine.Decimal, facts []any) { equal(t, string(number), facts[0].(string)) })
	eachCase(all, "fraction", func(ratio *big.Rat, facts [2]*big.Int) {
		equal(t, ratio.String(), facts[0].String()+"/"+facts[1].String())
	})
	eachCase(all, "uuid", func(id brine.UUID, facts []any) { equal(t, id.String(), facts[0].(string)) })
	eachCase(all, "path", func(path brine.Path, text string) { equal(t, path.Text, text) })
	eachCase(all, "slice", func(slice brine.Slice, facts []any) { equal(t, []any{slice.Start, slice.Stop, slice.Step}, facts) })
	eachCase(all, "deque", func(items any, facts []any) { equal(t, items, facts[0]) })
	equal(t, must(brine.As[string](all.AtPath("like_scalar[0][0]"))), "x")
	equal(t, must(brine.As[float64](all.AtPath("like_scalar[1][0]"))), 0.5)
	for _, family := range []string{"range", "like_list"} {
		eachCase(all, family, func(items, facts []int) { equal(t, items, facts) })
	}
	for _, family := range []string{"defaultdict", "counter", "like_dict", "frozendict"} {
		eachCase(all, family, func(entries, facts map[string]int) { equal(t, entries, facts) })
	}
	eachCase(all, "record", func(record struct{ X, Y float64 }, facts [2]float64) {
		equal(t, [2]float64{record.X, record.Y}, facts)
	})
	fails(t, second(brine.As[time.Time](all.AtPath("unknown_zone[0][0]"))), brine.ErrWrongType)
}

func TestInstants(t *testing.T) {
	type facts struct {
		Local int64
		UTC   *int64
		Aware bool
	}
	const name = "python_types/py313-p4.pkl"
	east := root(t, name, &brine.LoadOptions{Location: time.FixedZone("", 3600)}).Get("datetime")
	for i, each := range must(root(t, name, nil).Get("datetime").Items()) {
		want := must(brine.As[facts](each.Get(1)))
		instant, err := brine.As[time.Time](each.Get(0))
		if !want.Aware {
			fails(t, err, brine.ErrWrongType)
			equal(t, reflect.TypeOf(must(brine.As[any](each.Get(0)))), reflect.TypeFor[brine.DateTime]())
			equal(t, must(brine.As[time.Time](east.Get(i).Get(0))).UnixMicro(), want.Local-3600e6)
		} else if check(err); want.UTC != nil {
			equal(t, instant.UnixMicro(), *want.UTC)
			equal(t, must(decode[time.Time](string(must(brine.Marshal(instant))))).UnixMicro(), *want.UTC)
		}
	}
	for _, each := range must(root(t, "go/clock-changes.pkl", nil).Items()) {
		equal(t, must(brine.As[time.Time](each.Get(0))).Unix(), must(brine.As[int64](each.Get(1))))
	}
}

// spell prints an array of integers or strings as its fixture does.
func spell(array *brine.Array) string {
	items := reflect.ValueOf(array.Data)
	texts := make([]string, items.Len())
	for i := range texts {
		switch item := items.Index(i).Interface().(type) {
		case []byte:
			texts[i] = fmt.Sprintf("%x", item)
		case bool:
			texts[i] = map[bool]string{true: "True", false: "False"}[item]
		default:
			texts[i] = fmt.Sprint(item)
		}
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func TestNumpyArrays(t *testing.T) {
	for _, name := range []string{"numpy2_p0.pkl", "numpy2_p5.pkl", "numpy1_p4.pkl", "python2_p2.pkl", "cases.joblib"} {
		all := root(t, "numpy/"+name, nil)
		for _, key := range strings.Fields("? i1 u1 >i2 u2 i4 >u4 >i8 u8 U7 >U7 bytes cube fortran permuted strided empty matrix") {
			each := all.Get(key)
			array := must(brine.As[*brine.Array](each.Get(0)))
			equal(t, array, must(each.Get(0).Array()))
			equal(t, array.DType, must(brine.As[string](each.Get(1))))
			for _, array := range []*brine.Array{array, must(decode[*brine.Array](string(must(brine.Marshal(array)))))} {
				equal(t, array.Shape, must(brine.As[[]int64](each.Get(2))))
				equal(t, spell(array), must(brine.As[string](each.Get(3))))
			}
		}
	}
}

func TestNumpyIntoGoTypes(t *testing.T) {
	all := root(t, "numpy/numpy2_p5.pkl", &brine.LoadOptions{Location: time.UTC})
	at := func(key string) brine.Value { return all.Get(key).Get(0) }
	equal(t, must(brine.As[[][][]int16](at("fortran")))[1][2], []int16{20, 21, 22, 23})
	equal(t, must(brine.As[[2][3][4]float64](at("cube")))[1][0], [4]float64{12, 13, 14, 15})
	equal(t, must(brine.As[[]brine.Array](at("cube")))[1].Data.([]int16)[11], 23)
	equal(t, must(brine.As[[][]any](at("objects")))[1], []any{nil, 2.5})
	equal(t, must(brine.As[[]complex128](at("c8")))[1], 3i)
	equal(t, fmt.Sprint(must(brine.As[[]float32](at(">f2")))), "[0.099975586 -2.5 -0 +Inf NaN]")
	equal(t, must(brine.As[uint64](at("scalar u8"))), math.MaxUint64-4)
	equal(t, must(brine.As[any](at("scalar i1"))), any(int64(-5)))
	equal(t, must(brine.As[[]time.Time](at("big_time")))[0], time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC))
	equal(t, must(brine.As[time.Duration](at("scalar m8D"))), 0)
	equal(t, fails(t, second(brine.As[[][]uint8](at("i1"))), brine.ErrOutOfRange).Path, "[0][0]")
	equal(t, fails(t, second(brine.As[[]time.Duration](at("m8ms"))), brine.ErrOutOfRange).Path, "[3]") // NaT
	fails(t, second(brine.As[[]int64](at("M8ns"))), brine.ErrWrongType)
	fails(t, second(brine.As[[]int16](at("cube"))), brine.ErrWrongType)
	fails(t, second(brine.As[[][]int64](at("masked"))), brine.ErrWrongType)

	times := must(brine.As[*brine.Array](at("M8ms")))
	equal(t, times.Data, any([]int64{0, 19782, -123456, math.MinInt64}))
	equal(t, must(decode[*brine.Array](string(must(brine.Marshal(times))))), times)

	records := must(at("records").Array())
	equal(t, records.Fields[1].Fields[0], brine.Field{Name: "x", Array: &brine.Array{DType: ">f4", Shape: []int64{2}, Data: []float32{0.5, -1}}})
	equal(t, records.Fields[2].Shape, []int64{2, 2, 2})
	equal(t, must(at("objects").Array()).Data, any([]any{int64(1), "café 🐟", nil, 2.5}))
	equal(t, must(at("masked").Array()).Mask.Data, any([]bool{false, false, true, false, false, false}))

	for key, each := range must(all.Entries()) {
		check(second(brine.As[any](each.Get(0))))
		if _, err := each.Get(0).Array(); strings.Contains(key.String(), "listed") {
			equal(t, fails(t, err, brine.ErrUnsupported).Path, "pair")
		} else if err != nil {
			t.Error(key, err)
		}
	}
}
