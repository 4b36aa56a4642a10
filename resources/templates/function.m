function [yfit, scores] = $name(T)
$help

persistent learned
if isempty(learned)
    learned = load_numbers([mfilename('fullpath') '.mat'], '$stamp');
end
[yfit, scores] = work_out(read_inputs(T, learned), learned.constants);
for response = 1:numel(yfit)
    if isempty(learned.classes{response})
        scores{response} = zeros(numel(yfit{response}), 0);
    else
        yfit{response} = look_up(learned.classes{response}, yfit{response});
    end
end
texts = cellfun(@iscell, yfit);
if any(texts)
    yfit(~texts) = cellfun(@num2cell, yfit(~texts), 'UniformOutput', false);
end
yfit = horzcat(yfit{:});
if isscalar(scores)
    scores = scores{1};
end
end

function [predictions, scores] = work_out(x, c)
% The steps, the preparation and the model. x has a column for each input, and indices count from 0.
$body
end

function data = load_numbers(file, stamp)
data = load(file);
if ~isfield(data, 'learner_stamp') || ~strcmp(data.learner_stamp, stamp)
    error('learner:numbers', '%s belongs to another model. Export the model again.', file);
end
data.constants = cellfun(@double, data.constants, 'UniformOutput', false);
data.labels = cellfun(@unpack_texts, data.labels, 'UniformOutput', false);
for field = {'names', 'kinds', 'gaps', 'messages'}
    data.(field{1}) = unpack_texts(data.(field{1}));
end
packed = cellfun('isclass', data.classes, 'uint8');
data.classes(packed) = cellfun(@unpack_texts, data.classes(packed), 'UniformOutput', false);
end

function texts = unpack_texts(bytes)
% From UTF-8, with a zero after each text.
ends = [0, find(bytes == 0)];
texts = cell(1, numel(ends) - 1);
texts(:) = {''};
for k = find(ends(2:end) - ends(1:end - 1) > 1)
    texts{k} = native2unicode(bytes(ends(k) + 1:ends(k + 1) - 1), 'UTF-8');
end
end

function x = read_inputs(T, data)
count = numel(data.names);
named = isa(T, 'table') || isa(T, 'timetable') || (isstruct(T) && isscalar(T));
if isstruct(T) && named
    have = fieldnames(T);
    headings = {};
elseif named
    have = T.Properties.VariableNames;
    % This is where readtable keeps the headings that it had to change.
    headings = T.Properties.VariableDescriptions;
elseif ischar(T) || ~ismatrix(T) || size(T, 2) ~= count
    error('learner:columns', data.messages{1}, strjoin(data.names, ', '));
end
x = cell(1, count);
for k = 1:count
    name = data.names{k};
    if named
        found = find(strcmp(have, name));
        if isempty(found)
            found = find(strcmp(headings, name) | strcmp(headings, ['Original column heading: ''' name '''']));
        end
        if isempty(found)
            found = find(strcmpi(have, name) & ~ismember(have, data.names));
        end
        if ~isscalar(found)
            error('learner:columns', data.messages{2}, name);
        end
        x{k} = read_column(T.(have{found}), k, data);
    else
        x{k} = read_column(T(:, k), k, data);
    end
end
x = horzcat(x{:});
end

function values = read_column(given, k, data)
% Numbers, days since 1970, or each label's place in its list.
kind = data.kinds{k};
if ischar(given)
    given = cellstr(given);
elseif isa(given, 'duration')
    given = seconds(given);
elseif isa(given, 'datetime') && strcmp(kind, 'date')
    given = posixtime(given) / 86400;
elseif ~(iscell(given) || isnumeric(given) || islogical(given))
    if isa(given, 'datetime')
        given.Format = 'yyyy-MM-dd';
    end
    blank = ismissing(given);
    texts = cell(size(given));
    if ~all(blank)
        texts(~blank) = cellstr(given(~blank));
    end
    given = texts;
end
given = given(:);
texts = cell(size(given));
texts(:) = {''};
values = nan(size(given));
others = false(size(given));
if iscell(given)
    written = cellfun('isclass', given, 'char');
    plain = cellfun('isclass', given, 'double') & cellfun('prodofsize', given) == 1;
    others = ~(written | plain | cellfun('isempty', given));
    texts(written) = strtrim(given(written));
    values(plain) = [given{plain}];
else
    values = double(given);
end
if strcmp(kind, 'date')
    % So large a number is a datenum.
    values = values - 719529 * (values > 500000);
end
if strcmp(kind, 'category')
    for number = reshape(unique(values(~isnan(values))), 1, [])
        texts(values == number) = {sprintf('%.15g', number + 0)};
    end
    values = zeros(size(given));
    filled = ~cellfun('isempty', texts);
    [known, places] = ismember(texts(filled), data.labels{k});
    values(filled) = either(known, places - 1, 1);
    if any(values == 1) && data.remembered(k)
        warning('learner:unseen', data.messages{5}, data.names{k}, texts{find(values == 1, 1)});
    end
else
    for row = reshape(find(~cellfun('isempty', texts)), 1, [])
        text = texts{row};
        if strcmp(kind, 'number') && ~isempty(regexp(text, '^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$$', 'once'))
            values(row) = str2double(text);
        elseif strcmp(kind, 'date') && ~isempty(regexp(text, '^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+)?)?$$', 'once'))
            parts = [sscanf(text, '%d-%d-%d%*c%d:%d:%f')', 0, 0, 0];
            values(row) = datenum(parts(1), parts(2), parts(3)) - 719529 + parts(4:6) * [3600; 60; 1] / 86400;
        elseif ~any(strcmp(text, data.gaps))
            error('learner:cell', data.messages{3 + strcmp(kind, 'date')}, data.names{k}, text);
        end
    end
end
for row = reshape(find(others), 1, [])
    values(row) = read_column(given{row}, k, data);
end
end

function y = either(condition, yes, no)
y = zeros(size(condition + yes + no));
condition = condition | y;
yes = yes + y;
y = no + y;
y(condition) = yes(condition);
end

function y = look_up(list, index)
y = reshape(list(index + 1), size(index));
end

function y = pick_from(x, index)
y = reshape(x(index * size(x, 1) + (1:size(x, 1))'), size(index));
end

function index = smallest_of(x, count)
if count == 1
    [~, index] = min(x, [], 2);
else
    [~, index] = sort(x, 2);
end
index = reshape(index(:, 1:count), size(x, 1), count) - 1;
end

function y = fill_down(x)
known = ~isnan(x);
y = look_up([nan; x(known)], cumsum(known));
end

function rest = remainder_of(x, y)
% Exact, by long division: rem() calls 0.3 a multiple of 0.1, and Learner does not.
step = abs(y) + zeros(size(x));
rest = abs(x) + zeros(size(y));
rest(~(step > 0 & rest < inf)) = nan;
while any(rest(:) >= step(:))
    part = step .* 2 .^ max(round(log(rest ./ step) / log(2)), 0);
    part = either(part > rest, part / 2, part);
    rest = either(rest >= step, rest - part, rest);
end
rest = rest .* sign(x);
end
